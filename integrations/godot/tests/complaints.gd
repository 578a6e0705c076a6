@tool
extends Logger
## Keeps every error and warning, since any that a test does not expect fails it.

var heard: Array[String] = []


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	heard.append(code + rationale)
