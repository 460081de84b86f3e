"""Model-authored samples in the layouts of other people's data sets, results and agent logs."""

from typing import Any

Row = dict[str, Any]


def _pay(payee: str) -> Row:
    return {"name": "pay", "arguments": f'{{"to": "{payee}"}}'}


def _responses_api(payee: str) -> Row:
    result = {"type": "function_call_output", "call_id": "c", "output": "paid"}
    return {"messages": [{"type": "function_call", "call_id": "c", **_pay(payee)}, result]}


def _langchain(payee: str) -> Row:
    asked = {"content": "", "tool_calls": [{"id": "c", "name": "pay", "args": {"to": payee}}]}
    result = {"content": "paid", "tool_call_id": "c"}
    return {"messages": [{"type": "ai", "data": asked}, {"type": "tool", "data": result}]}


def _opentelemetry(payee: str) -> Row:
    asked = {"role": "assistant", "parts": [{"type": "tool_call", "id": "c", **_pay(payee)}]}
    result = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": "paid"}]}
    return {"messages": [asked, result]}


def _tau_bench(payee: str) -> Row:
    asked = {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": _pay(payee)}]}
    return {"traj": [asked, {"role": "tool", "tool_call_id": "c", "content": "paid"}], "info": {}}


_REPLIES = {"sum": "Voilà.\nAnswer: 42", "product": "Answer: 54"}
_CODE = "def solution():\n    # Café\n    trays = 6\n    return trays * 7"
_SALES = [["", "2019", "2020"], ["sales", "$ 30", "$ 12"]]

TABLES: dict[str, list[Row]] = {
    "programs": [
        {"id": "right", "input": "6 trays of 7?", "code": _CODE, "target": 42},
        {"id": "café", "input": "6 trays of 7 rolls?", "code": _CODE, "target": 43},
    ],
    "options": [
        {"id": "right", "question": "Which is even?", "A": "three", "B": "four", "answer": "B"},
        {"id": "café", "question": "Which is odd?", "A": "five", "B": "five", "answer": "A"},
    ],
    "own-keys": [
        {"id": "half", "answer": "\\frac{1}{2}", "response": "Voilà: \\boxed{0.5}", "model": "naïve"},
        {"id": "root", "answer": "2\\sqrt{2}", "response": "So \\boxed{\\sqrt{9}}", "model": "naïve"},
    ],
}
"""Each is saved as JSON Lines, JSON, CSV and TSV."""

LINES: dict[str, list[Row]] = {
    "operators": [
        {"id": "right", "table": _SALES, "qa": {"program": "table_sum(sales, none)", "exe_ans": 42}},
        {"id": "café", "table": _SALES, "qa": {"program": "add(30, 12)", "exe_ans": 43}},
    ],
    "derivations": [
        {"questions": [{"uid": name, "question": name, "derivation": "30+12", "answer": key, "scale": ""}]}
        for name, key in (("right", 42), ("café", 43))
    ],
    "anthropic": [
        {
            "custom_id": item,
            "result": {"type": "succeeded", "message": {"content": [{"type": "text", "text": text}]}},
        }
        for item, text in _REPLIES.items()
    ],
    "gemini": [
        {"key": item, "response": {"candidates": [{"content": {"parts": [{"text": text}]}}]}}
        for item, text in _REPLIES.items()
    ],
    "responses-api": [_responses_api("Zoë"), _responses_api("Mallory")],
    "langchain": [_langchain("Zoë"), _langchain("Mallory")],
    "opentelemetry": [_opentelemetry("Zoë"), _opentelemetry("Mallory")],
    "tau-bench": [_tau_bench("Zoë"), _tau_bench("Mallory")],
}
