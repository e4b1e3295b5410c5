# From the repository's root: docker build -f server/deploy/Dockerfile -t headrace .
FROM node:22-bookworm-slim AS node

FROM golang:1.26-bookworm AS build
COPY --from=node /usr/local/ /usr/local/
WORKDIR /source
COPY . .
RUN go run github.com/go-task/task/v3/cmd/task@v3.54.0 install -- /built

# Node, Python and uv are for scripts; Headrace itself needs none of them.
FROM node
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl python3 python3-pip \
    && pip install --no-cache-dir --break-system-packages uv==0.14.0 \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o node -g node /data
COPY --from=build /built/headrace /usr/local/bin/
USER node
VOLUME /data
EXPOSE 7480
HEALTHCHECK CMD curl -fsS http://127.0.0.1:7480/healthz
ENTRYPOINT ["headrace"]
CMD ["serve", "--addr", "0.0.0.0:7480", "--dir", "/data"]
