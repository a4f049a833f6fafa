import Foundation
import GearbusCLI

exit(await Gear.run(Array(CommandLine.arguments.dropFirst()), in: .process))
