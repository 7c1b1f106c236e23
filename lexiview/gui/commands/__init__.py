"""Every command, once. The menus, the keys and the help sheet all come from these tables."""

from lexiview.gui.commands import explore, general, label, teach

TABLES = {None: general.MENUS, "explore": explore.MENUS, "label": label.MENUS, "teach": teach.MENUS}
"""By the task in which its commands are offered. A key may mean another thing in each task."""

COMMANDS = {
    name: (task, command)
    for task, menus in TABLES.items()
    for menu in menus.values()
    for name, command in menu.items()
}
