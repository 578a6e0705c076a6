#!/usr/bin/env bash
# Two foxes, a deer, a raptor and a spider cross a ramp and rough ground with no set-up, and a rig without knees says so.
set -euo pipefail
python3 .ci/checks/22-creatures.py target/release/surefoot ../shared
