# docker build -f docker/Dockerfile -t haystack [--build-arg CUDA_VERSION=12.6.3] .
ARG CUDA_VERSION=13.0.1

FROM docker.io/nvidia/cuda:${CUDA_VERSION}-devel-ubuntu24.04 AS build
ARG CUDAARCHS
WORKDIR /source
COPY . .
RUN docker/build

# The CUDA runtime is linked in, so the smallest base will do, and a node without a GPU runs it too.
FROM docker.io/nvidia/cuda:${CUDA_VERSION}-base-ubuntu24.04
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 zlib1g \
    && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/haystack/bin/haystack /usr/local/bin/
USER 65534:65534
WORKDIR /data
ENTRYPOINT ["haystack"]
CMD ["--help"]
