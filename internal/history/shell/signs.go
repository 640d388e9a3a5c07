package shell

import "strings"

// position is the pattern of a file and a line, at the start of a diagnostic.
const position = `^(?:vet: )?\S+\.\w+:\d+`

// failedTests lead to what a test complained of. They outrank the rest, because tests log errors on purpose.
var failedTests = table(func() []sign {
	return []sign{
		when(Test, "^--- FAIL: ", "").then(goAssertion),
		when(Test, "^E  ", "").then(pytestAssertion),
		when(Test, "^● ", `^● (?:[^CV (]|C[^o]|Co[^n]|Con[^s]|Cons[^o]|V[^a])`).then(nextMessage),
		when(Test, "^FAIL ", `^FAIL +\S.* (?:>|\[) `).then(nextMessage),
		when(Test, "^FAIL: |^ERROR: test", `^\w+: \w+ \(`).then(exceptionBelow),
		when(Test, "^1) ", `^1\) (?:\[.*›|test |\S+::)`).then(nextMessage),
		when(Test, " failing", `^\d+ failing$|^✖ failing tests:`).then(nextMessage),
		when(Test, "^not ok ", "").then(nextMessage),
		when(Test, "^Failure/Error:|^Failure:", "").then(nextMessage),
		when(Test, "^Error Message:", "").then(lineBelow),
		when(Test, "<<< FAILURE!|<<< ERROR!", `^\[ERROR\] [^T]`).then(lineBelow),
		when(Test, " FAILED", `^\S+ > .* FAILED$`).then(gradleFailure),
		when(Test, "^---- ", `^---- \S+ stdout ----`).then(rustPanicBelow),
	}
})

// findings are in a format that only a compiler, a linter or a crash has.
var findings = table(func() []sign {
	return []sign{
		when(Build, "error TS|error CS|error MSB|error NU|error NETSDK", `\berror [A-Z]+\d+:`),
		when(Build, "^error[E|^e: |^** (CompileError)|undefined reference to|^Type error: |import cycle not allowed", ""),
		when(Build, ": error: |: fatal error: | - error: ", position+`(?::\d+)?(?::| -) (?:fatal )?error: `),
		when(Build, "^[ERROR] ", `^\[ERROR\] \S+:\[\d+,\d+\] `),
		{kind: Lint, needles: []string{".go:"}, confirm: isGoLintFinding},
		{kind: Build, needles: []string{".go:"}, confirm: hasGoColumn},
		when(Lint, "  error  ", `^\d+:\d+ +error  `),
		when(Lint, "  Error: ", `^\d+:\d+ +Error: `),
		when(Lint, " lint/", `^\S+ lint/\w+/\w+`),
		when(Lint, "-- SC|-^ SC", `SC\d+`),
		when(Lint, " MD0", position),
		when(Lint, ".py:|.rb:", position+`:\d+: (?:[A-Z]+\d+|[CWEF]:)`),
		when(Lint, "^--> ", `\.pyi?:\d+`).then(lineAbove),
		when(Lint, "^[warn] |^Would reformat: |^would reformat |^Diff in ", `^[^\[]|^\[warn\] \S+$`),
		when("", "^Traceback (most recent call last)", "").then(exceptionBelow),
		when("", "^panic: |^fatal error: |^WARNING: DATA RACE", ""),
		when("", "^thread '", `' (?:\(\d+\) )?panicked at `).then(rustPanicBelow),
	}
})

// hasGoColumn tells a compiler's "a.go:1:2: " from a test's "a_test.go:1: ".
// A regular expression would be too slow, since verbose tests print thousands of the latter.
func hasGoColumn(s string) bool {
	file, after, _ := strings.Cut(strings.TrimPrefix(s, "vet: "), ".go:")
	numbers, _, _ := strings.Cut(after, ": ")
	row, column, _ := strings.Cut(numbers, ":")
	return isNumber(column) && isNumber(row) && !strings.Contains(file, " ")
}

func isGoLintFinding(s string) bool {
	if strings.HasSuffix(s, " (dupl)") {
		return true // This linter gives no column.
	}
	return strings.HasSuffix(s, ")") && hasGoColumn(s) && goLintRule().MatchString(s)
}

// complaints announce themselves as errors, but a program that goes on to succeed may print them too.
var complaints = table(func() []sign {
	return []sign{
		when("", "^error: |^error[|^Error: |^fatal: |^ERROR: |^FATAL: |^Fatal error|^PHP Fatal error|^CMake Error|^** (", ""),
		when("", "Error:|Error [|Exception:|Exception in thread", `^(?:Uncaught |Caused by: )?[\w.:]*(?:Error|Exception)(?: \[\w+\])?: |^Exception in`),
		when("", "^! [|^CONFLICT (|^remote: error: |^remote: Permission|^gh: |ERR_PNPM_", ""),
		when("", "command not found|: not found|is not recognized as|No module named|: error: |: No such file or directory|: Permission denied|no matches found", ""),
		when("", "^npm ERR! |^npm error |^[ERROR] |^error |^mise ERROR ", ""),
		when("", "No rule to make target|missing separator|^flag provided but not defined|^go: ", `^[^g]|^go: .*(?:not|no |unknown|invalid|requires|missing|needed)`),
		when("", "^* What went wrong:", "").then(lineBelow),
	}
})

// failedTestNames are the last resort when no message is left of a failed test.
var failedTestNames = table(func() []sign {
	return []sign{
		when(Test, "^FAILED |^ERROR ", `^\w+ \S+\.py`),
		when(Test, "^✕ |^× |^✗ |^✘ |^(fail) |^rspec ./|... FAILED|***Failed", ""),
	}
})

// failureSummaries prove that a check failed.
var failureSummaries = table(func() []sign {
	return []sign{
		when(Test, "^--- FAIL|^FAILED |^FAILURES!|^test result: FAILED|^Failed!|^not ok |^(fail) |^** TEST FAILED|^The following tests FAILED", ""),
		when(Test, "^FAIL", `^FAIL(?:$|\s)`),
		when(Test, " fail", `^(?:=+ |Tests?:? +|Test (?:Files|Suites):? +|\d+ (?:passed|tests?|examples?|runs)\b.*, |Executed .* with )?[1-9]\d* fail(?:ed|ing|ures?)?\b(?:$|[,.]| [|(i])|^[#ℹ] fail [1-9]`),
		when(Test, " error", `^(?:=+ |\d+ passed, )?[1-9]\d* errors? in [\d.]+s`),
		when(Test, "Tests run: ", `(?:Failures|Errors): [1-9]`),
		when(Lint, " issue", `^[1-9]\d* issues?:`),
		when(Lint, " problem", `problems? \([1-9]\d* error`),
		when(Lint, " offense|^Code style issues|would be reformatted", `[1-9]\d* offenses? detected|^Code|reformatted`),
		when(Build, "^Failed to compile|^Build FAILED|^** BUILD FAILED", ""),
		when("", "^Found ", `^Found (?:\d+ warnings? and )?[1-9]\d* errors?(?:\.| in )`),
		when("", "^error: could not compile|BUILD FAILURE|^BUILD FAILED|^ninja: build stopped", ""),
	}
})

// runnerFailures are the last words of a task runner. They prove a failure and often name the task.
var runnerFailures = table(func() []sign {
	return []sign{
		when("", "^ERROR task failed|ELIFECYCLE|^error Command failed|Lifecycle script|^task: Failed to run task|^rake aborted|^ERROR  run failed", ""),
		when("", "^Failed: ", `^Failed: +[^ \d]`),
		when("", "*** [", `^g?make`),
		when("", "^error: script |^error: Recipe ", ""),
	}
})

// successSummaries show that a check passed, if nothing shows that it failed.
var successSummaries = table(func() []sign {
	return []sign{
		when(Test, "^ok  \t|^test result: ok|^Passed!|^OK (|^100% tests passed|^** TEST SUCCEEDED|All tests passed|^# fail 0|^ℹ fail 0", ""),
		when(Test, "^PASS|^OK", `^(?:PASS|OK)$`),
		when(Test, " pass", `^(?:=+ |Tests?:? +(?:\d+ skipped, )?|Test (?:Files|Suites):? +|ok \| )?[1-9]\d* pass(?:ed|ing)?\b|^✔ Test run`),
		when(Test, " 0 failures|Failures: 0, Errors: 0", ""),
		when(Lint, "^0 issues|^All checks passed|no offenses detected|No ESLint warnings|^All matched files use|already formatted|^No issues found|^[OK] No errors|problems (0 errors|problem (0 errors|No fixes applied|^Found 0 warnings", ""),
		when(Build, "^Success: no issues|^0 errors|found 0 errors|Found 0 errors|built in |ompiled successfully|^Build succeeded|^Build complete|^** BUILD SUCCEEDED|Built target ", ""),
		when(Build, "^Finished ", `target\(s\) in `),
		when(Lint, "^Finished ", `target\(s\) in `),
		when("", "BUILD SUCCESS|^Done in |^Finished in |Successfully ran target|congratulations :)", `^[^F]|^Finished in [\d.]+m?s$`),
		when("", "^Tasks: ", `successful`),
	}
})

// boilerplate is what a wrapper adds to a failure, and what is no failure whatever words it has.
var boilerplate = table(func() []sign {
	return []sign{
		when("", "^npm ERR! |^npm error ", `^npm \S+ (?:code|errno|path|syscall|command|workspace|location|A complete log|Failed at|This is probably|Exit status|Test failed|in |at |\S+@\S+ )`),
		when("", "^error: ", `^error: (?:could not compile|aborting due|test failed|failed to push some|command failed|process didn't exit)`),
		when("", "^Error: |^ERROR: |^ERROR ", `^\w+:? +(?:Command failed|command finished|Process completed with exit|exit status \d+$|run failed)`),
		when("", "^[ERROR] ", `^\[ERROR\] +(?:COMPILATION ERROR|Tests run|Failures:|Errors:|->|To see|Re-run|For more)`),
		when("", "^warning|^Warning|^WARN|^npm warn|^npm WARN|^hint:|^note:|^info |^at |^=== |^--- PASS|^--- SKIP|^PASS|^ok |^✓|^✔|^$ |^> |^# |^Traceback |^FAILURE: Build|^ERR_PNPM_RECURSIVE|^Command failed", ""),
		when("", "Some errors were emitted|so auto mode cannot determine", ""),
		when("", "INFO|DEBUG|WARN|level=info|level=warn|: warning: |: note: ", `\b(?:INFO|DEBUG|WARN)\b|level=|: (?:warning|note): `),
	}
})
