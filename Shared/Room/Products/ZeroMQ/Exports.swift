// The bus's ZeroMQ transport, for a program that also imports the room's client.
@_exported import GearbusBusZeroMQ
import GearbusClient
