# Any Debian-like image whose `python` is 3.11 or newer will do.
ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home ketting \
    && install -d -o ketting -g ketting /data \
    && python -m venv /opt/ketting
ENV PATH=/opt/ketting/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src

# The dependencies get a layer of their own, so that a change to Ketting downloads nothing again.
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
print(*project['dependencies'], *project['optional-dependencies']['cluster'], sep='\n')" > needed.txt \
    && pip install --only-binary :all: --requirement needed.txt --constraint constraints.txt \
    && find /opt/ketting/lib/*/site-packages/num* -type d -name tests -prune -exec rm -r {} +

# The AI and the search kit are compiled here, so that no container has to.
COPY . .
RUN pip install --no-deps . \
    && chmod -R a+rX deploy \
    && python -c "from ketting_client import ai, search; [ai.prepare(level) for level in ai.LEVELS]"

# For a league's worker: the sandbox, and the compilers that entries need.
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then \
        apt-get update && apt-get install --yes --no-install-recommends $PACKAGES \
        && rm -r /var/lib/apt/lists/*; \
    fi

ENV KETTING_HOST=0.0.0.0 KETTING_DB=/data/ketting.db KETTING_HOME=/data/identities HOME=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-I", "-S", "/src/deploy/healthcheck.py"]
ENTRYPOINT ["ketting-server"]
