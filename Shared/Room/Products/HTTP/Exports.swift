// The bus's HTTP transport, with the room's client.
@_exported import GearbusBusHTTP
@_exported import GearbusClient
