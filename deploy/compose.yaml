# One node on SQLite, behind nginx. TLS_FOLDER holds fullchain.pem and privkey.pem.
#
#   TLS_FOLDER=/etc/fracas/tls docker compose --file deploy/compose.yaml up --build --detach
#
# Addresses are fixed, since the node trusts nginx by address, and nginx looks a name up only once.
name: fracas

services:
  node:
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      FRACAS_TRUSTED_PROXIES: 172.30.87.100
    env_file: [{ path: fracas.env, required: false }]
    volumes: [fights:/data]
    networks: { default: { ipv4_address: 172.30.87.101 } }
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    ulimits: { nofile: 65536 }
    stop_grace_period: 15s
    restart: unless-stopped
    logging: { driver: local }

  nginx:
    image: nginx:stable-alpine
    ports: ["443:443"]
    volumes:
      - ./nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./nginx/proxy.conf:/etc/nginx/proxy.conf:ro
      # File by file, because Certbot's are symlinks that lead out of their folder.
      - type: bind
        source: ${TLS_FOLDER:?name the folder that holds fullchain.pem and privkey.pem}/fullchain.pem
        target: /etc/nginx/tls/fullchain.pem
        read_only: true
        bind: { create_host_path: false }
      - type: bind
        source: ${TLS_FOLDER}/privkey.pem
        target: /etc/nginx/tls/privkey.pem
        read_only: true
        bind: { create_host_path: false }
    configs: [{ source: nodes, target: /etc/nginx/nodes.conf }]
    networks: { default: { ipv4_address: 172.30.87.100 } }
    ulimits: { nofile: 65536 }
    # The image's own SIGQUIT would wait for every WebSocket to close.
    stop_signal: SIGTERM
    restart: unless-stopped
    logging: { driver: local }

configs:
  nodes:
    content: server 172.30.87.101:8765;

networks:
  default:
    ipam: { config: [{ subnet: 172.30.87.0/24 }] }

volumes:
  fights:
