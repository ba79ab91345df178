services:
  stateboard:
    build: .
    restart: unless-stopped
    # Longer than the server's own wait for open requests.
    stop_grace_period: 20s
    ports:
      - "127.0.0.1:${PORT:-7411}:7411"
    environment:
      DATABASE_URL: postgres://stateboard@postgres:5432/stateboard
      # Kept out of the URL, where characters such as @ and / would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in the environment or in .env}
      STATEBOARD_ADMIN_TOKEN: ${STATEBOARD_ADMIN_TOKEN:-}
      STATEBOARD_AUDIT_KEY: ${STATEBOARD_AUDIT_KEY:-}
    volumes:
      - secrets:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stateboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in the environment or in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first, temporary server answers on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=stateboard"]
      interval: 2s
      retries: 30

volumes:
  secrets:
  database:
