# The relay. See docs/relay.md.
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl unzip
WORKDIR /source
COPY . .
RUN scripts/build /pond

FROM debian:12-slim
COPY --from=build /pond/bin/pond-relay /opt/pond/bin/
COPY --from=build /pond/lib/pond/deno /pond/lib/pond/pond-relay.js /pond/lib/pond/package.json /pond/lib/pond/LICENSE /opt/pond/lib/pond/
RUN install -d -o 65534 -g 65534 -m 0700 /data
USER 65534:65534
VOLUME /data
EXPOSE 8470
ENTRYPOINT ["/opt/pond/bin/pond-relay", "--listen", "0.0.0.0:8470", "--data", "/data"]
