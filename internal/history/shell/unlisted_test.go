package shell

import "testing"

func verdictOf(line, output string, exitFailed bool, failing ...Check) Verdict {
	return Parse(line).Revealed(func() string { return output }, failing).Judge(output, exitFailed, false)
}

func TestAnUnlistedRunnerHasAnOutcome(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ line, runner, failure, success string }{
		{"Rscript -e 'devtools::test()'", "Rscript devtools::test", "[ FAIL 1 | WARN 0 | SKIP 0 | PASS 4 ]", "[ FAIL 0 | WARN 2 | SKIP 0 | PASS 5 ]"},
		{`R -q -e "testthat::test_dir('tests')"`, "R testthat::test_dir", "[ FAIL 2 | PASS 0 ]", "[ FAIL 0 | PASS 2 ]"},
		{"julia --project -e 'using Pkg; Pkg.test()'", "julia Pkg.test", "ERROR: LoadError: Some tests did not pass: 4 passed, 1 failed, 0 errored", "Testing Shop tests passed"},
		{"julia --project=. test/runtests.jl", "julia", "Some tests did not pass: 4 passed, 0 failed, 1 errored", "Test Summary: | Pass  Total  Time\ncart          |    5      5  0.1s"},
		{"stack test", "stack test", "5 examples, 1 failure", "5 examples, 0 failures"},
		{"cabal v2-test all", "cabal v2-test", "1 out of 5 tests failed (0.01s)", "All 5 tests passed (0.01s)"},
		{"forge test -vv", "forge test", "Suite result: FAILED. 1 passed; 1 failed; 0 skipped", "Suite result: ok. 2 passed; 0 failed; 0 skipped"},
		{"npx hardhat test", "hardhat test", "2 passing (1s)\n1 failing", "3 passing (1s)"},
		{"clojure -M:test", "clojure -M:test", "Ran 3 tests containing 4 assertions.\n1 failures, 0 errors.", "Ran 3 tests containing 4 assertions.\n0 failures, 0 errors."},
		{"elm-test", "elm-test", "TEST RUN FAILED\nPassed:   4\nFailed:   1", "TEST RUN PASSED\nPassed:   5\nFailed:   0"},
		{"dune runtest", "dune runtest", "1 failure! in 0.1s. 3 tests run.", "Cases: 3  Tried: 3  Errors: 0  Failures: 0"},
		// Only their output gives these away.
		{"busted", "busted", "2 successes / 1 failure / 0 errors / 0 pending", "3 successes / 0 failures / 0 errors / 0 pending"},
		{"prove -l", "prove", "Files=1, Tests=3,  0 wallclock secs\nResult: FAIL", "All tests successful.\nResult: PASS"},
		{"cd lib && Invoke-Pester", "Invoke-Pester", "Tests Passed: 2, Failed: 1, Skipped: 0", "Tests Passed: 3, Failed: 0, Skipped: 0"},
		{"sui move test", "sui", "Test result: FAILED. Total tests: 2; passed: 1; failed: 1", "Test result: OK. Total tests: 2; passed: 2; failed: 0"},
	} {
		for _, tail := range []string{"", " 2>&1 | tail -20"} {
			for _, exitFailed := range []bool{false, tail == ""} {
				if got := verdictOf(c.line+tail, c.failure, exitFailed); runners(got.Failed) != c.runner || !got.Failure {
					t.Errorf("%s\n%s\ngot %+v", c.line+tail, c.failure, got)
				}
			}
			if got := verdictOf(c.line+tail, c.success, false); runners(got.Passed) != c.runner || got.Failure {
				t.Errorf("%s\n%s\ngot %+v", c.line+tail, c.success, got)
			}
		}
	}
}

func TestWithNoTallyTheExitStatusDecides(t *testing.T) {
	t.Parallel()
	broken := verdictOf("stack test", "src/Cart.hs:3:1: error: Variable not in scope: total", true)
	if runners(broken.Failed) != "stack test" || runners(verdictOf("stack test", "", false).Passed) != "stack test" {
		t.Errorf("got %+v", broken)
	}
	failing := verdictOf("busted", "1 success / 1 failure", true).Failed
	if got := verdictOf("busted >/dev/null", "", false, failing...); runners(got.Passed) != "busted" {
		t.Errorf("after a failure, got %+v", got)
	}
}

func TestANarrowerRunDoesNotCoverTheWhole(t *testing.T) {
	t.Parallel()
	for whole, part := range map[string]string{
		"forge test":                    "forge test --match-test=testTotal",
		"Rscript -e 'devtools::test()'": `Rscript -e 'devtools::test(filter = "cart")'`,
	} {
		wide, narrow := Parse(whole).Checks[0], Parse(part).Checks[0]
		if !wide.Covers(narrow) || narrow.Covers(wide) {
			t.Errorf("%v and %v", wide, narrow)
		}
	}
}

func TestWhatOnlyMentionsTestsIsNoRun(t *testing.T) {
	t.Parallel()
	const tally = "3 passed, 1 failed"
	for line, output := range map[string]string{
		"mkdir test": "", "cp -r test spec": "", "createdb test": "", "vim test/runtests.jl": "", "git checkout test": "",
		"kubectl -n test apply -f a.yaml": "", "docker build -t test .": "", "stylua -i cart_spec.lua": "", "forge test --help": "",
		"fourmolu --inplace test/Spec.hs": "", "Rscript -e 't.test(a, b)'": "", `node -e '/a/.test(s)'`: "", "if test -f a; echo; end": "",
		"cat test.log": tally, "docker logs ci": tally, "gh run view 7": tally, "python /tmp/count.py": tally, "./sync.sh; cat test.log": tally,
		"./sync.sh": "Uploaded 3 files, 1 failed", "./lint.pl": "0 errors, 2 warnings", "./deploy.sh": "step 2 failed with error 5",
	} {
		if got := verdictOf(line, output, false); len(got.Passed)+len(got.Failed) > 0 {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}
