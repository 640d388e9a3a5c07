package shell

// traits is a set of habits of a check's tool.
type traits uint8

const (
	silent        traits = 1 << iota // It prints nothing on success.
	listsFindings                    // It exits 0 and lists what is wrong.
	takesPackages                    // Its operands are Go packages.
	rewrites                         // This run also fixes files.
	unlisted                         // No table has it, so its exit status may hide a failure.
)

func (t traits) has(trait traits) bool { return t&trait != 0 }

// tool is a program that checks. The first row that fits a command counts.
type tool struct {
	phrase string
	kind   Kind
	// family is its ecosystem. A script of another ecosystem does not run it.
	family string
	traits traits
	// suite is what a script must be named after to run it.
	suite string
	// needs has flags, without one of which it is no check.
	needs set
	// narrow has the flags whose value selects what is checked.
	narrow set
}

const (
	e2e        = "e2e"
	types      = "types"
	formatting = "format"

	checkFlags set = "--check --check-only --diff --dry-run --list-different --verify-no-changes --check-formatted"
	goFilters  set = "-run -skip -bench -fuzz"
	jsFilters  set = "-t --testNamePattern --testPathPattern --testPathPatterns --test-name-pattern " +
		"-g --grep --project --spec --shard"
	cargoScope set = "-p --package --test --bin --example --manifest-path"
)

var tools = []tool{
	{phrase: "go test", kind: Build, family: "go", traits: silent | takesPackages, needs: "-c"},
	{phrase: "go test", kind: Test, family: "go", traits: takesPackages, narrow: goFilters},
	{phrase: "gotestsum", kind: Test, family: "go", narrow: goFilters},
	{phrase: "ginkgo", kind: Test, family: "go", narrow: "--focus"},
	{phrase: "go build", kind: Build, family: "go", traits: silent | takesPackages},
	{phrase: "go vet", kind: Lint, family: "go", traits: silent | takesPackages},
	{phrase: "golangci-lint run", kind: Lint, family: "go", traits: silent, narrow: "--enable-only --new-from-rev"},
	{phrase: "staticcheck", kind: Lint, family: "go", traits: silent | takesPackages},
	{phrase: "gofmt", kind: Lint, family: "go", traits: silent | listsFindings, suite: formatting, needs: "-l -d"},
	{phrase: "gofumpt", kind: Lint, family: "go", traits: silent | listsFindings, suite: formatting, needs: "-l -d"},

	{phrase: "jest", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "vitest run", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "vitest", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "mocha", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "ava", kind: Test, family: "js", narrow: "-m --match"},
	{phrase: "node --test", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "tsx --test", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "bun test", kind: Test, family: "js", narrow: jsFilters},
	{phrase: "deno test", kind: Test, family: "js"},
	{phrase: "ng test", kind: Test, family: "js", narrow: "--include"},
	{phrase: "playwright test", kind: Test, family: "js", suite: e2e, narrow: jsFilters},
	{phrase: "cypress run", kind: Test, family: "js", suite: e2e, narrow: jsFilters},
	{phrase: "tsc", kind: Build, family: "js", traits: silent, suite: types, narrow: "-p --project"},
	{phrase: "tsgo", kind: Build, family: "js", traits: silent, suite: types, narrow: "-p --project"},
	{phrase: "vue-tsc", kind: Build, family: "js", traits: silent, suite: types, narrow: "-p --project"},
	{phrase: "svelte-check", kind: Build, family: "js", suite: types},
	{phrase: "deno check", kind: Build, family: "js", suite: types},
	{phrase: "vite build", kind: Build, family: "js"},
	{phrase: "next build", kind: Build, family: "js"},
	{phrase: "astro build", kind: Build, family: "js"},
	{phrase: "ng build", kind: Build, family: "js"},
	{phrase: "bun build", kind: Build, family: "js"},
	{phrase: "webpack", kind: Build, family: "js"},
	{phrase: "eslint", kind: Lint, family: "js", traits: silent},
	{phrase: "stylelint", kind: Lint, family: "js", traits: silent},
	{phrase: "oxlint", kind: Lint, family: "js"},
	{phrase: "next lint", kind: Lint, family: "js"},
	{phrase: "deno lint", kind: Lint, family: "js"},
	{phrase: "biome check", kind: Lint, family: "js"},
	{phrase: "biome lint", kind: Lint, family: "js"},
	{phrase: "biome ci", kind: Lint, family: "js"},
	{phrase: "prettier", kind: Lint, family: "js", suite: formatting, needs: "-c -l " + checkFlags},
	{phrase: "deno fmt", kind: Lint, family: "js", suite: formatting, needs: checkFlags},

	{phrase: "pytest", kind: Test, family: "python", narrow: "-k -m --deselect --ignore"},
	{phrase: "unittest discover", kind: Test, family: "python", narrow: "-k -s -p"},
	{phrase: "unittest", kind: Test, family: "python", narrow: "-k"},
	{phrase: "manage.py test", kind: Test, family: "python", narrow: "-k --tag"},
	{phrase: "hatch test", kind: Test, family: "python", narrow: "-k"},
	{phrase: "tox", kind: Test, family: "python", narrow: "-e -k"},
	{phrase: "nox", kind: Test, family: "python", narrow: "-s -k"},
	{phrase: "mypy", kind: Build, family: "python", suite: types, narrow: "-p -m"},
	{phrase: "pyright", kind: Build, family: "python", suite: types},
	{phrase: "basedpyright", kind: Build, family: "python", suite: types},
	{phrase: "ty check", kind: Build, family: "python", suite: types},
	{phrase: "py_compile", kind: Build, family: "python", traits: silent},
	{phrase: "ruff check", kind: Lint, family: "python", traits: silent, narrow: "--select"},
	{phrase: "flake8", kind: Lint, family: "python", traits: silent, narrow: "--select"},
	{phrase: "pylint", kind: Lint, family: "python"},
	{phrase: "ruff format", kind: Lint, family: "python", suite: formatting, needs: checkFlags},
	{phrase: "black", kind: Lint, family: "python", suite: formatting, needs: checkFlags},
	{phrase: "isort", kind: Lint, family: "python", traits: silent, suite: formatting, needs: checkFlags},

	{phrase: "cargo test", kind: Build, family: "rust", needs: "--no-run", narrow: cargoScope},
	{phrase: "cargo test", kind: Test, family: "rust", narrow: cargoScope + " --skip"},
	{phrase: "cargo nextest run", kind: Test, family: "rust", narrow: cargoScope + " -E"},
	{phrase: "cargo build", kind: Build, family: "rust", narrow: cargoScope},
	{phrase: "cargo check", kind: Build, family: "rust", narrow: cargoScope},
	{phrase: "cargo clippy", kind: Lint, family: "rust", narrow: cargoScope},
	{phrase: "cargo fmt", kind: Lint, family: "rust", traits: silent, suite: formatting, needs: checkFlags},

	{phrase: "javac", kind: Build, family: "jvm", traits: silent},
	{phrase: "ktlint", kind: Lint, family: "jvm", traits: silent},
	{phrase: "dotnet test", kind: Test, family: "dotnet"},
	{phrase: "dotnet build", kind: Build, family: "dotnet"},
	{phrase: "dotnet format", kind: Lint, family: "dotnet", traits: silent, suite: formatting, needs: checkFlags},
	{phrase: "rspec", kind: Test, family: "ruby", narrow: "-e --example -t --tag"},
	{phrase: "rails test", kind: Test, family: "ruby", narrow: "-n"},
	{phrase: "rubocop", kind: Lint, family: "ruby", narrow: "--only"},
	{phrase: "dbt test", kind: Test, family: "dbt", narrow: "-s --select"},
	{phrase: "phpunit", kind: Test, family: "php", narrow: "--testsuite --group"},
	{phrase: "pest", kind: Test, family: "php", narrow: "--testsuite --group"},
	{phrase: "artisan test", kind: Test, family: "php", narrow: "--testsuite --group"},
	{phrase: "phpstan analyse", kind: Lint, family: "php"},
	{phrase: "phpstan", kind: Lint, family: "php"},
	{phrase: "phpcs", kind: Lint, family: "php", traits: silent},
	{phrase: "swift test", kind: Test, family: "swift"},
	{phrase: "swift build", kind: Build, family: "swift", narrow: "--target"},
	{phrase: "swiftlint", kind: Lint, family: "swift"},
	{phrase: "mix test", kind: Test, family: "elixir", narrow: "--only"},
	{phrase: "mix compile", kind: Build, family: "elixir", traits: silent},
	{phrase: "mix credo", kind: Lint, family: "elixir"},
	{phrase: "mix format", kind: Lint, family: "elixir", traits: silent, suite: formatting, needs: checkFlags},
	{phrase: "flutter test", kind: Test, family: "dart", narrow: "--name --plain-name"},
	{phrase: "dart test", kind: Test, family: "dart", narrow: "-n --name"},
	{phrase: "flutter analyze", kind: Lint, family: "dart"},
	{phrase: "dart analyze", kind: Lint, family: "dart"},
	{phrase: "zig test", kind: Test, family: "zig"},
	{phrase: "zig build test", kind: Test, family: "zig", traits: silent},
	{phrase: "zig build", kind: Build, family: "zig", traits: silent},

	{phrase: "ctest", kind: Test, family: "c", narrow: "-R -E -L"},
	{phrase: "meson test", kind: Test, family: "c"},
	{phrase: "cmake --build", kind: Build, family: "c", narrow: "--target -t"},
	{phrase: "gcc", kind: Build, family: "c", traits: silent},
	{phrase: "g++", kind: Build, family: "c", traits: silent},
	{phrase: "cc", kind: Build, family: "c", traits: silent},
	{phrase: "clang", kind: Build, family: "c", traits: silent},
	{phrase: "clang++", kind: Build, family: "c", traits: silent},
	{phrase: "clang-tidy", kind: Lint, family: "c"},
	{phrase: "bazel test", kind: Test, narrow: "--test_filter"},
	{phrase: "bazel build", kind: Build},

	{phrase: "bats", kind: Test, family: "sh", narrow: "-f"},
	{phrase: "shellcheck", kind: Lint, traits: silent},
	{phrase: "actionlint", kind: Lint, traits: silent},
	{phrase: "hadolint", kind: Lint, traits: silent},
	{phrase: "yamllint", kind: Lint, traits: silent},
	{phrase: "markdownlint", kind: Lint, traits: silent},
	{phrase: "markdownlint-cli2", kind: Lint},
	{phrase: "pre-commit run", kind: Lint, narrow: "--files"},
	{phrase: "terraform validate", kind: Lint},
}

// Flags that mean the same to most tools.
const (
	// infoFlags make a tool print something instead of checking.
	infoFlags set = "--version -version --help -help -h --collect-only --co --fixtures --markers " +
		"-list --list --listTests --list-tests --init --showConfig --print-config"
	fixFlags set = "--fix --write --apply --autocorrect -u --update --update-snapshots --updateSnapshot -update"
	// narrowingSwitches select a part without naming it.
	narrowingSwitches set = "-short --lf --last-failed --failed --only-failures --changed --onlyChanged --lib --doc"
	// variantFlags make another check of a tool, so they stay in the runner's name.
	variantFlags set = "-tags --build-tags -race --features --all-features"
	valuedFlags  set = "-tags --build-tags --features -o -c -C -j -n -p -r -f -W -D -A -I " +
		"-timeout --timeout -count -parallel -coverprofile -coverpkg -covermode " +
		"-ldflags -gcflags -benchtime -fuzztime --config --configuration --reporter " +
		"--format --output-format --tb --color --ext --target --profile --logger --verbosity --require --import " +
		"--cov --cov-report --pool --environment --outDir --test-dir --enable --disable --mode --max-warnings " +
		"-scheme -destination -project -workspace -configuration -sdk -derivedDataPath"
)
