# From the root of the repository: docker build -f deploy/Dockerfile -t gqe .

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
# .git comes too: the commit is the version by which workers know each other.
COPY . .
RUN go build -trimpath -o /gqe ./cmd/gqe

FROM python:3.13-slim-bookworm AS nvrtc
RUN pip install --no-cache-dir --only-binary :all: --no-deps --target /cuda nvidia-cuda-nvrtc==13.0.88

# NVIDIA's container runtime mounts the driver and NVML.
FROM debian:bookworm-slim
COPY --from=nvrtc /cuda/nvidia/cu13/lib /opt/nvrtc
COPY --from=build /gqe /usr/local/bin/gqe
RUN useradd --uid 10001 --create-home gqe
ENV GQE_NVRTC=/opt/nvrtc LD_LIBRARY_PATH=/opt/nvrtc NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
EXPOSE 31337 7946/tcp 7946/udp
ENTRYPOINT ["gqe"]
