# From the repository's root: docker build --file deploy/Dockerfile --tag fracas .
FROM python:3.14 AS build
COPY pyproject.toml setup.py README.md LICENSE /src/
COPY actors /src/actors
COPY cli /src/cli
COPY clients /src/clients
COPY engine /src/engine
COPY net /src/net
COPY server /src/server
COPY store /src/store
RUN python -m venv /opt/fracas
RUN COMPILE_FRACAS=1 /opt/fracas/bin/pip install --quiet '/src[cluster]'

FROM python:3.14-slim
COPY --from=build /opt/fracas /opt/fracas
RUN install --directory --owner 10001 --group 10001 --mode 700 /data
USER 10001:10001
ENV PATH=/opt/fracas/bin:$PATH FRACAS_HOST=0.0.0.0 FRACAS_PORT=8765 FRACAS_DB=/data/fracas.db
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD python -c "import urllib.request as web; web.urlopen('http://127.0.0.1:$FRACAS_PORT/readyz')"
ENTRYPOINT ["fracas"]
CMD ["serve"]
