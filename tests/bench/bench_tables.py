"""Our own reports, in each form, as the fabric grows."""
from harness import FABRICS, SIZES, compare, growth, heading, ours

FORMS = {"text": [], "XML": ["-x"], "CSV": ["--csv"], "JSON": ["--json"]}


def main():
    heading(f"Our own reports at {', '.join(f'{hosts:,}' for hosts in SIZES)} hosts, discovered through the simulator")
    for report in ("cables", "counters", "health"):
        for form, options in FORMS.items():
            growth(f"{report}, {form}", [ours(f"--demo={shape}", "-o", report, *options) for shape in SIZES.values()])
    for report in ("metrics", "dot"):
        growth(report, [ours(f"--demo={shape}", "-o", report) for shape in SIZES.values()])
    for fabric in FABRICS:
        heading(f"Our own reports on {fabric.name}")
        for report in ("cables", "health", "dot"):
            compare(report, ours(fabric, "-o", report))
