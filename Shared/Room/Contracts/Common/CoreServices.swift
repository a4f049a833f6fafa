@_exported import GearbusBusContracts

/// The services that make up a room, in the order that they start.
package let coreServices = ["registry", "auth", "inventory", "smoothing", "sharing", "gateway"]
