FROM debian:12-slim AS base
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3 swi-prolog-core-packages \
      fontconfig-config fonts-dejavu-core libglib2.0-0 libx11-6 libxext6 libxrender1 \
 && rm -rf /var/lib/apt/lists/*
# Kernels for a generic processor, so that those compiled here fit wherever the image runs.
ENV PATH=/opt/zoglog/bin:$PATH LANG=C.UTF-8 NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/var/cache/zoglog

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
COPY . /source
RUN python3 -m venv /opt/zoglog \
 && pip install --no-cache-dir -c /source/constraints.txt /source \
 && pip uninstall -y pip setuptools \
 && zoglog compile

FROM base
RUN useradd --create-home --uid 1000 zog
COPY --from=build /opt/zoglog /opt/zoglog
COPY --from=build --chown=zog /var/cache/zoglog /var/cache/zoglog
# numba reads no cache that it cannot write to, and a volume stays writable under --read-only.
VOLUME /var/cache/zoglog
USER zog
WORKDIR /home/zog
CMD ["zoglog", "demo"]
