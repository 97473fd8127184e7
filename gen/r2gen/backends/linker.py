"""The memory regions as symbols, for a linker script to include."""

from r2gen import model
from r2gen.backends.templating import fill


def render(abi: model.Abi) -> dict[str, str]:
    return {"ld/regions.ld": fill("ld/regions.ld", abi)} if abi.regions else {}
