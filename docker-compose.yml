# With an NVIDIA GPU:  docker compose up
# Without one:         docker compose up ontoweld-cpu
# docs/deployment.md says which drivers and GPUs will do.

x-service: &service
  ports:
    - "${ONTOWELD_BIND:-127.0.0.1}:${ONTOWELD_PORT:-8080}:8080"
  volumes:
    - results:/data/results
  # Passed on from the shell or from a .env file, where they are set.
  environment:
    - ONTOWELD_ALLOWED_HOSTS
    - ONTOWELD_API_KEY
    - ONTOWELD_CACHE_BYTES
    - ONTOWELD_CONCURRENCY
    - ONTOWELD_DEVICE
    - ONTOWELD_FILE_ROOTS
    - ONTOWELD_LARGE_BYTES
    - ONTOWELD_LARGE_CONCURRENCY
    - ONTOWELD_MAX_ENTITIES
    - ONTOWELD_MAX_EXPANDED_BYTES
    - ONTOWELD_MAX_FETCH_SECONDS
    - ONTOWELD_MAX_QUEUE
    - ONTOWELD_MAX_SECONDS
    - ONTOWELD_MAX_UPLOAD_BYTES
    - ONTOWELD_MEMORY_BYTES
    - ONTOWELD_MODELS
    - ONTOWELD_PUBLIC_URL
    - ONTOWELD_RESULTS_BYTES
    - ONTOWELD_RESULTS_DAYS
    - ONTOWELD_SERVER_NAMES
    - ONTOWELD_STALL_SECONDS
    - ONTOWELD_URL_CACHE_BYTES
  restart: unless-stopped
  # Running work is finished first; an idle service stops at once.
  stop_grace_period: 1h
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  ontoweld:
    <<: *service
    image: ontoweld:latest
    build: .
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  ontoweld-cpu:
    <<: *service
    profiles: [cpu]
    image: ontoweld-cpu:latest
    build:
      context: .
      args:
        VARIANT: cpu

volumes:
  results:
