from workbench.ui.terminal.command import Command

import workbench


def settle(options):
    run = workbench.new(model="sandpile", pile=options.pile, rain=0, sample_every=0)
    while run.channel("grains").max() >= 4:
        run.step(100)
    print(run.statistics()["topplings"])


COMMANDS = [Command("settle", "Count a sandpile's topplings.", settle, lambda parser: parser.add_argument("pile"))]
