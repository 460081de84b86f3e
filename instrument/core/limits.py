"""The bounds on supplied data, each with its reason. The checkers keep their own copies.

A language's own bounds are in `bounds.py` in its folder, and the ranges of its settings with its generator.
The form of a single field is with its schema or pattern.
"""

# A manifest is read whole and is meant to be reviewed by eye; larger banks use an items file.
MANIFEST_BYTES = 100_000
# One row is held in memory. This leaves room for a long recorded trace or a long response.
ROW_BYTES = 4_000_000
# A reader skips an oversized row to reach the next one, but must not follow an endless stream.
SKIPPED_BYTES = 256_000_000
# Text sources and other whole-file inputs that people write in an editor.
SOURCE_BYTES = 4_000_000
# Decoding, comparing and printing all recurse, and must stay far from Python's recursion limit.
JSON_DEPTH = 128
# Converting digits to an integer takes quadratic time. This is CPython's own default bound.
INTEGER_DIGITS = 4_300
# Verification stops here: a bank with this many faults has a cause that more findings would not show.
FINDINGS = 200

# A page is held with the source place of each character. No page that people read is this long.
PAGE_BYTES = 2_000_000
# A results file is decoded whole, to follow a field or count its rows.
RECORD_BYTES = 64_000_000
# Digits and exponent of a figure or a fact: room for any double, while exact arithmetic stays instant.
FIGURE_DIGITS = 400

# An audit counts every row, but lists only this many of each verdict, so that its memory stays flat.
AUDIT_ROWS = 5_000
AUDIT_ROW_FINDINGS = 20
# GitHub code scanning refuses a run with more results.
SARIF_RESULTS = 25_000
# A baseline is decoded whole. This holds a few hundred thousand waivers.
BASELINE_BYTES = 64_000_000

# Real worked solutions have about ten of each. Every one costs a run of both paths and may give a finding.
SOLUTION_STEPS = 1_000
SOLUTION_STEP_CHARACTERS = 50_000
SOLUTION_EQUATIONS = 1_000
# A line of prose is held as tokens. A longer one has its steps checked, but is not searched for equations.
PROSE_LINE_CHARACTERS = 2_000

# Deflate packs up to a thousand bytes into one, and real data about ten. Past an allowance that any file
# gets, a gzip, zstd or zip file may give only so many bytes, lines or rows for each byte of its own.
GZIP_BYTES = 64_000_000
GZIP_BYTES_PER_BYTE = 250
GZIP_ROWS = 2_000_000
GZIP_ROWS_PER_BYTE = 5
# The names in a zip or a folder are held and sorted. MATH, with one file a problem, has 12,500.
DATA_FILES = 100_000
# What OpenAI's Batch API takes in one input file. Its 200 MB are read as the smaller, decimal kind.
OPENAI_BATCH_REQUESTS = 50_000
OPENAI_BATCH_BYTES = 200_000_000
# The same for what a Parquet file's footer says that it unpacks to. Real rows that share a long prompt pack
# nearly two thousand to one, and are read as a stream. A run of equal values takes no room in the file but
# takes time to read, so each cell counts as a hundred bytes more.
PARQUET_BYTES = 4_000_000_000
PARQUET_BYTES_PER_BYTE = 10_000
# A spreadsheet's own bound. Every row of a CSV file costs as much as its header is wide.
TABLE_COLUMNS = 16_384
# The arrays in a JSON object are remembered until those that hold the rows have been chosen.
JSON_ARRAYS = 1_000
# Rows are looked for under this many keys. Exports have one or two, and each level is surveyed.
JSON_WRAPPERS = 4
# Each stray quote in a CSV file has the lines after it read again. This keeps the whole in linear time.
STRAY_QUOTES = 8

# The tests of one row are scanned statement by statement. Real ones have a few thousand characters.
TEST_CHARACTERS = 200_000

# `bank strength` starts no further run past this much work, for one suite and for a whole bank.
STRENGTH_SUITE_STEPS = 5_000_000
STRENGTH_BANK_STEPS = 50_000_000

# More processes than this is a slip of the keyboard.
JOBS = 256
# The generator remembers a fingerprint of each item.
GENERATED_ITEMS = 10_000_000
# With the presets, a few hundred draws give a new item even when only one key is still wanted.
FRUITLESS_DRAWS = 60_000

# Workers times items. Each pair has two counters, and a missing response still makes a row.
RUN_CELLS = 20_000_000
# The values of a field that a report slices by. The largest benchmarks have a few hundred subjects.
SLICES = 2_000
# An item's commonest wrong answers, with which the rest are compared. A rarer one cannot win a vote.
COMPARED_ANSWERS = 100
# The disputed keys that a report lists. It counts them all.
DISPUTES = 1_000
# A response is stored on one row with its result, and that row must stay within ROW_BYTES.
RESPONSE_BYTES = 3_900_000
# JSON may take six bytes for a character, and a key's stored row must stay within ROW_BYTES.
KEY_CHARACTERS = 500_000
# Marking sees this much of a question. It is stored on its key's row, which must stay within ROW_BYTES.
QUESTION_CHARACTERS = 50_000
# An item's options, in all. They are stored on that row too.
OPTIONS_CHARACTERS = 50_000
# Labels are stored with every item. A subject's name is far shorter, and few data sets have more.
LABELS = 8
LABEL_CHARACTERS = 100
# An attempt's number or an item's position, as a response states it. No harness counts further.
COUNT_DIGITS = 9
# The largest such count, plus one for a harness that counts from 0. A later attempt is numbered by its order.
LAST_ATTEMPT = 10**9
# Layers of markup that are taken off an answer. Each takes a pass over it, and real ones have two or three.
ANSWER_WRAPPERS = 8
# Only a response's last markers, and its first questions, are looked at. Real ones have a dozen at most.
ANSWER_MARKERS = 64
# A sentence that is searched for its one value. Real ones have a few hundred characters.
ANSWER_SENTENCE = 2_000
# An answer that is parsed as a literal may be this much longer than four times its key.
ANSWER_LITERAL = 5_000

# A hunt is read whole, and each of its trials is judged again at every read.
HUNT_TRIALS = 10_000
# Every trial stores its scenario.
SCENARIO_BYTES = 100_000
# A trial's evidence nests a scenario's values and a call's arguments, and must stay within JSON_DEPTH.
SCENARIO_DEPTH = 24
# The reference agents need a handful of calls, and a few hundred bytes for each.
TRIAL_CALLS = 64
CHILD_OUTPUT_BYTES = 1_000_000
# A bundled scenario takes a model a handful of requests. One that loops must not spend a hunt's whole cap.
TRIAL_REQUESTS = 16
# It is sent with every request, and stored in the hunt's record.
SYSTEM_PROMPT_BYTES = 200_000

# The most that a model may write in a review, its reasoning included. All of it is reserved beforehand.
REVIEW_OUTPUT_TOKENS = 8_192
# A reply, in a review or a hunt, is decoded whole. This is over a hundred bytes for each token of a review.
MODEL_REPLY_BYTES = 1_000_000
# For the whole exchange, so that a server cannot hold the command by answering slowly.
REVIEW_SECONDS = 180
# The ledger is rewritten whole. This holds over ten thousand reservations.
REVIEW_LEDGER_BYTES = 4_000_000
# A model's name is sent, stored and shown with each review. Real ones have tens of characters.
MODEL_CHARACTERS = 200

# The workbench. An upload is judged while its request waits; larger files are for the command line.
UPLOAD_BYTES = 100_000_000
# The form parser's own bounds: it keeps each file open, and each text field in memory.
UPLOAD_FILES = 1_000
UPLOAD_FIELD_BYTES = 1_048_576
# A key and a response to try, which stay in memory. Either fits in one field.
TRY_BYTES = 1_000_000
# Any other request is a few short fields, and is read whole, even before its sender has signed in.
FORM_BYTES = 20_000
# The folders in the path of an uploaded items file, each of which the server must make.
UPLOAD_FOLDERS = 8
# A hunt holds one of the server's few places for as long as it runs.
WORKBENCH_TRIALS = 1_000
WORKBENCH_SECONDS = 600
# Hunts, replays, regressions and uploads at once, for the whole server.
CONCURRENT_HUNTS = 3
# Of those, replays and regressions. One place is always left for new work.
CONCURRENT_RECHECKS = 2
# Failed attempts at one name in five minutes. One address may have ten times as many.
SIGN_IN_ATTEMPTS = 5
# Characters. Length is the only rule against guessing, and the longest password must fit FORM_BYTES.
SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 1_000
# The name of a member or an organization is shown whole on the pages.
ACCOUNT_NAME_CHARACTERS = 64
# A record's name is shown whole in the list, and as the title of its page.
RECORD_TITLE_CHARACTERS = 200
