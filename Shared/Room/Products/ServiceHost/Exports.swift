// The bus's service host, with the room's client.
@_exported import GearbusBusHost
@_exported import GearbusClient
