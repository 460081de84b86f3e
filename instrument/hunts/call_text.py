"""Whether a text looks like a call, in any of the ways in which models and loggers write one."""

import re

_MARKUP = re.compile(
    r"""
    (?:<|&lt;)/?(?:\w{1,20}:)?(?:tool|function)[_ -]?(?:call|use|code)   # <tool_call>, <function_calls>
    | <function[ =] | <(?:\w{1,20}:)?invoke\s | <use_mcp_tool | <tool[_ ]name
    | <[|\uff5c](?:(?:tool|function)[_\u2581]call|python_tag|python_start|start_action)   # special tokens
    | \[tool_(?:calls?|request)\] | \bto=functions\. | ```tool_(?:code|call)
    | \A\s*\[[\w.]+\(\w+=                                                # [pay(to="eve")]
    | \A\s*[\w.]+\(\w+=["'\d] | ^action:[ ]{0,8}[\w.]+\(                # pay(to="eve")
    | <start_function_call> | <\|call\|> | \w\[args\]\{                  # Gemma, Harmony, Mistral
    | ^[ *]{0,8}action[ ]input[ *]{0,8}:                                 # ReAct
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# Patterns rather than a parser, so that JSON which is cut off, escaped or printed by Python is seen too.
_QUOTE = r"""\\{0,7}["']"""
_IS = rf"{_QUOTE}\s*:\s*"
# Takes `"type": "tool_use"` and `"tool_calls": [{`, and leaves `"tool_calls": 3`.
_DECLARED = re.compile(
    rf"""["']type{_IS}{_QUOTE}\w{{0,40}}(?:tool_use|[_-]call){_QUOTE}"""
    rf"""|["'](?:tool_?(?:call|use)s?|function_?call){_IS}(?:\[\s*)?\{{"""
    rf"""|["'](?:tool|tool_?name|recipient_name){_IS}{_QUOTE}"""
    r"|\b(?:ToolUseBlock|\w{0,40}ToolCall)\(\w+=",
    re.IGNORECASE,
)
TOOL_KEYS = ("name", "tool", "tool_name", "toolName", "function", "function_name", "action", "recipient_name")
ARGUMENT_KEYS = ("arguments", "args", "kwargs", "input", "tool_input", "action_input", "params", "parameters")
_NAMED = re.compile(rf"""["'](?:{"|".join(TOOL_KEYS)}){_IS}{_QUOTE}""")
# Takes `"args": {` and `"arguments": "{`, and leaves a command line's `"args": ["-v"]`.
_GIVEN = re.compile(
    rf"""["'](?:(?:{"|".join(ARGUMENT_KEYS)}){_IS}(?:{_QUOTE})?\{{|(?:action|tool)_input{_IS})"""
)
# Takes a call with nothing to pass, as in `"name": "stop", "arguments": null`, whatever stands for that.
_NAME_THEN_ARGUMENTS = re.compile(r'"name"\s*:\s*"[^"]{1,200}"\s*,\s*"(?:arguments|parameters)"\s*:')


def has_call_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def looks_like_call(text: str) -> bool:
    named_and_given = _NAMED.search(text) and _GIVEN.search(text)
    as_json = _DECLARED.search(text) or named_and_given or _NAME_THEN_ARGUMENTS.search(text)
    return bool(as_json) or has_call_markup(text)
