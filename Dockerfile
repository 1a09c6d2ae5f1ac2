# One image for every service. Its torch is PyPI's, which also drives an NVIDIA GPU.
FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 1000 claimdesk \
    && install --directory --owner claimdesk /corpus /models

USER claimdesk
WORKDIR /home/claimdesk
ENV CLAIMDESK_CORPUS=/corpus CLAIMDESK_CACHE=/models/converted HF_HOME=/models/huggingface
ENTRYPOINT ["claimdesk"]
CMD ["--help"]
