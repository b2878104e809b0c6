# Three nodes on PostgreSQL and NATS, behind nginx. This PostgreSQL has no standby.
#
#   export TLS_FOLDER=/etc/fracas/tls POSTGRES_PASSWORD=…
#   docker compose --file deploy/compose.cluster.yaml up --build --detach
name: fracas-cluster

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  environment:
    FRACAS_DB: postgresql://fracas@postgres/fracas
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    FRACAS_BUS: nats://nats:4222
    FRACAS_TRUSTED_PROXIES: 172.30.87.100
  env_file: [{ path: fracas.env, required: false }]
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits: { nofile: 65536 }
  stop_grace_period: 15s
  restart: unless-stopped
  logging: { driver: local }

services:
  node-1:
    <<: *node
    networks: { default: { ipv4_address: 172.30.87.101 } }
  node-2:
    <<: *node
    networks: { default: { ipv4_address: 172.30.87.102 } }
  node-3:
    <<: *node
    networks: { default: { ipv4_address: 172.30.87.103 } }

  nginx:
    extends: { file: compose.yaml, service: nginx }

  postgres:
    image: postgres:15-alpine
    environment:
      POSTGRES_USER: fracas
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [fights:/var/lib/postgresql/data]
    # Over TCP, since the image first runs a passing server on its Unix socket alone.
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fracas]
      interval: 2s
      retries: 30
    restart: unless-stopped
    logging: { driver: local }

  nats:
    image: nats:2-alpine
    restart: unless-stopped
    logging: { driver: local }

configs:
  nodes:
    content: |
      server 172.30.87.101:8765 max_fails=0;
      server 172.30.87.102:8765 max_fails=0;
      server 172.30.87.103:8765 max_fails=0;

networks:
  default:
    ipam: { config: [{ subnet: 172.30.87.0/24 }] }

volumes:
  fights:
