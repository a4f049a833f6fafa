# The example service, on top of the room's own image. The context is the repository's root.
FROM swift:6.3-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends pkg-config libzmq3-dev libsodium-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY Package.swift ./
COPY Shared Shared
COPY Services Services
COPY Web Web
COPY CLI CLI
COPY Tests Tests
COPY Examples/greeter Examples/greeter
ARG CONFIGURATION=release
RUN swift build -c "$CONFIGURATION" --package-path Examples/greeter --product greeter \
    && cp "Examples/greeter/.build/$CONFIGURATION/greeter" /greeter

FROM gearbus
COPY --from=build /greeter /usr/local/bin/
