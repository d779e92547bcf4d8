FROM python:3.13-slim

COPY . /src
RUN pip install --no-cache-dir "/src[server,cloud,postgres]" \
    && rm -r /src \
    && useradd --uid 10001 youju \
    && install -d -o youju /data

USER youju
# Holds docs/, and optionally youju.toml and .env.
WORKDIR /team
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=10m CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["youju", "serve", "--host", "0.0.0.0", "--port", "8000", "--knowledge", "docs", "--data-dir", "/data"]
