# YOUJU_TEAM=~/team POSTGRES_PASSWORD=... docker compose up. See docs/deployment.md.
services:
  youju:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8000:8000
    environment:
      YOUJU_STORE_URL: postgresql://youju@postgres:5432/youju
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    volumes:
      - ${YOUJU_TEAM:?name the folder that holds docs/}:/team:ro
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: youju
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, youju]
      interval: 2s
      retries: 30

volumes:
  data:
  store:
