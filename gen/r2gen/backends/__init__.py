"""One small back end for each output. Each turns the model into {path: text}, and none can fail."""

from r2gen import model
from r2gen.backends import abicheck, c, cpp, docs, json_model, kernel, linker


def render(abi: model.Abi) -> dict[str, str]:
    files: dict[str, str] = {}
    for backend in cpp, c, kernel, linker, abicheck, docs, json_model:
        files.update(backend.render(abi))
    return files
