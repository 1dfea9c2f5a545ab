# The tests follow these steps without a container engine: see tests/deploy/image.py before adding a new kind.
FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# Wheels only, since this stage has no compiler.
RUN python -m venv /opt/yatzy/venv \
 && /opt/yatzy/venv/bin/pip install --no-cache-dir --only-binary :all: --constraint constraints.txt . \
 && /opt/yatzy/venv/bin/pip uninstall --yes pip setuptools
# Rule set ids with commas between, or none.
ARG YATZY_CHANCE_TABLES=yatzy
# Tables are the same on every CPU. Compiled kernels are not, so they stay behind.
RUN export YATZY_DATA_DIR=/opt/yatzy/prebuilt NUMBA_CACHE_DIR=/src/kernels \
 && /opt/yatzy/venv/bin/yatzy tables build \
 && /opt/yatzy/venv/bin/yatzy tables build --chances

FROM python:3.11-slim
COPY --from=build /opt/yatzy /opt/yatzy
RUN install -d -o 10001 -g 10001 /data
# Replicas that each made up a daily secret would deal different dice, so one is required.
# The image's chance tables are served unlisted, and one that was left out is not to be built at every start.
ENV PATH=/opt/yatzy/venv/bin:$PATH \
    YATZY_DATA_DIR=/data \
    YATZY_PREBUILT_DIR=/opt/yatzy/prebuilt \
    YATZY_CHANCE_TABLES=none \
    YATZY_REQUIRE_DAILY_SECRET=true \
    YATZY_HOST=0.0.0.0 \
    YATZY_PORT=8000
USER 10001:10001
VOLUME /data
EXPOSE 8000
# The port opens once every table is checked, which takes long with Maxi tables on a slow volume.
HEALTHCHECK --start-period=15m --timeout=5s CMD ["python", "-c", "import http.client, os; server = http.client.HTTPConnection('127.0.0.1', int(os.environ['YATZY_PORT'])); server.request('GET', '/healthz'); raise SystemExit(server.getresponse().status != 200)"]
ENTRYPOINT ["yatzy"]
CMD ["serve"]
