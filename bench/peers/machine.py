"""Describes the machine that the races ran on."""

import os
import platform
import re
from pathlib import Path


def describe_machine() -> dict[str, str]:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return {
        "Processor": f"{processor()}, {os.cpu_count()} cores",
        "System": f"{platform.system()} on {platform.machine()}, {memory / 2**30:.0f} GiB",
    }


def processor() -> str:
    path = Path("/proc/cpuinfo")
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    facts = dict(re.findall(r"^(.*?)\s*: (.*)", text, re.MULTILINE))
    if "model name" not in facts:
        return platform.processor() or "unknown"
    # A virtual machine's name for its processor often leaves the generation out.
    model = f"family {facts.get('cpu family')}, model {facts.get('model')}"
    virtual = ", virtual" if "hypervisor" in facts.get("flags", "") else ""
    return f"{facts['model name']} ({model}{virtual})"
