from agentica.tools import Tool

SCHEMA = {"type": "object", "properties": {"item": {"type": "string", "description": "An item."}}, "required": ["item"]}


class Shelf(Tool):
    def __init__(self, writable: bool = False, **options):
        super().__init__("shelf", description="The toolkit's own description.")
        flags = dict.fromkeys(["is_read_only"], True)
        self.register(self.count, **flags)
        for name in ("undocumented", "first"):
            self.register(getattr(self, name))
        self._more(writable)

    def _more(self, writable):
        if writable:
            self.register(self.put, parameters_override=SCHEMA)

    async def count(self, shelf: int = 1) -> int:
        """Count the items.

        The rest is dedented.
        """
        return 10 // shelf

    def undocumented(self):
        return "Error fetching the list"

    @staticmethod
    def first(items: list[str]):
        """Give the first item."""
        return items[0]

    def put(self, item):
        """Put an item away."""

    def unregistered(self):
        """Is no tool."""


class Cupboard(Shelf):
    async def count(self, shelf: int = 1):
        return 0


class Computed(Tool):
    def __init__(self):
        super().__init__(name="edited")
        self.register(self.edit)
        function = self.functions["edit"]
        function.process_entrypoint()
        function.parameters["properties"].pop("hidden")
        function.skip_entrypoint_processing = True

    def edit(self, shown: int, hidden: bool = False):
        """Has its schema changed after it is registered."""
        return shown
