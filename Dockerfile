# One image for every service. For an NVIDIA GPU, build it with TORCH=cuda.
FROM python:3.11-slim-trixie

# `backup` and `restore` need the client programs of Compose's Postgres.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -r /var/lib/apt/lists \
    && useradd --create-home --uid 1000 claimdesk \
    && install --directory --owner claimdesk /corpus /models

# The dependencies have a layer of their own, so that a change to the code does not fetch them again.
ARG TORCH=cpu
ENV PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY constraints.txt install-cpu-torch.sh pyproject.toml ./
RUN { [ "$TORCH" = cuda ] || sh install-cpu-torch.sh python; } \
    && python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' > needed.txt \
    && pip install --constraint constraints.txt --requirement needed.txt

COPY . .
RUN pip install --no-deps .

USER claimdesk
WORKDIR /home/claimdesk
ENV CLAIMDESK_CORPUS=/corpus CLAIMDESK_CACHE=/models/converted HF_HOME=/models/huggingface
ENTRYPOINT ["claimdesk"]
CMD ["--help"]
