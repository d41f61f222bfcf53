# Any image with Python 3.11 or later and its venv module, and no exposed port.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# `gpu` has PyTorch's CUDA build, which also runs without a GPU. `cpu` is several gigabytes smaller.
ARG VARIANT=gpu
ARG TORCH_CPU_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/ontoweld/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
RUN python3 -m venv /opt/ontoweld

# The dependencies come first, so that a change to the code does not download them again.
COPY pyproject.toml constraints.txt ./
RUN case "$VARIANT" in \
        cpu) pip install --no-deps --constraint constraints.txt --index-url "$TORCH_CPU_INDEX" torch ;; \
        gpu) ;; \
        *) echo "VARIANT must be gpu or cpu" >&2; exit 2 ;; \
    esac \
    && python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt

COPY README.md LICENSE ./
COPY app app
COPY examples examples
COPY models models
RUN pip install --no-deps .

FROM ${BASE}
RUN useradd --uid 10001 --create-home ontoweld \
    && install -d -o ontoweld -g ontoweld /data/results
COPY --from=build /opt/ontoweld /opt/ontoweld
ENV PATH=/opt/ontoweld/bin:$PATH \
    ONTOWELD_RESULTS=/data/results \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
WORKDIR /home/ontoweld
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["ontoweld"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
