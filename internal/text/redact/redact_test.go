package redact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mull/internal/text"
)

// Keys are put together here so that no scanner takes this file for a leak.
const (
	mixed = "q7Zx" + "K2mVb9" + "Tn4RwY" + "c8HdL3" + "pF6sJg" + "A5uE1i" + "Xo"
	hex   = "9f86d081" + "884c7d65" + "9a2feaa0" + "c55ad015"
	jwt   = "eyJ" + "hbGciOiJIUzI1NiJ9." + "eyJ" + "zdWIiOiIxIn0." + "c2lnbmF0dXJl"
	begin = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end   = "-----END RSA " + "PRIVATE KEY-----"
	body  = "MIIE" + "owIBAAKCAQEAaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
)

var tokens = []string{
	"sk-" + "ant-api03-" + mixed, "sk-" + "ant-abc123", "sk-" + "proj-" + mixed, "sk-" + hex, "sk-" + "abcdefghijklmnopqrstuv",
	"ghp" + "_" + mixed, "ghs" + "_abcdefghijklmnop", "github" + "_pat_11A_" + mixed, "glpat" + "-" + hex[:20],
	"AKIA" + "Q7ZXK2MVB9TN4RWY", "ASIA" + "Q7ZXK2MVB9TN4RWY", mixed[:13] + "/" + mixed[5:12] + "/" + mixed[12:30],
	"AIza" + "Sy" + hex, "ya29" + "." + hex, "xoxb" + "-1234-5678-abcdef", "sk_" + "live_" + hex[:12], "whsec" + "_" + hex,
	"npm" + "_" + hex, "pypi" + "-AgEI" + hex, "hf" + "_" + hex, "SG" + "." + hex[:22] + "." + hex, "SK" + hex,
	"abc8Q" + "~" + hex[:16] + "~" + hex[:17], "glft" + "-" + hex[:20], jwt, mixed, mixed + "+" + mixed + "==",
	begin + "\n" + body + "\nQUJD\n" + end, begin + `\n` + body + `\nQUJD\n` + end,
}

// In these, ‹ and › enclose what must be masked.
var marked = append([]string{
	"key:\n‹" + begin + "\n" + body + "\nQUJD›", "‹" + begin + "\n" + body + "›\n\nwhy does this fail?",
	"cut\n...\n‹" + body + "\n" + body + "\nQUJD\n" + end + "›\ndone",
	"‹" + begin + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,AB12\n\n" + body + "›",
	"https://hooks.slack.com/" + "services/‹T000/B000/abcdefgh›",
	"postgres://app:‹password›@db.internal:5432/shop", "postgres://app:‹p@ss/w:rd#1›@db/shop", "redis://:‹hunter2›@localhost:6379",
	"https://‹" + hex + "›@github.com/a/b.git", "https://me:‹pw›@example.com/a/b.git@v1", "smtp://me@example.com:‹pw›@mail.example.com",
	"root:‹hunter2›@tcp(db:3306)/shop",
	`curl -H "Authorization: Bearer ‹abcdefgh›" x`, `{"Authorization": "Basic ‹YTpi1234›"}`, "Authorization: ‹" + hex + "›",
	"send Bearer ‹abc123def456›.", "Basic ‹dXNl" + "cjpwYXNz›", "Cookie: sid=‹abc; theme=dark›\nHost: x", "x-api-key: ‹abc123def›",
	"https://x.test/a?access_token=‹abcdefgh›&page=2", "https://x.test/?key=‹" + hex + "›", "/a?x=1&sig=‹" + hex + "%3D›",
	"DB_PASSWORD=‹swordfish› make", "POSTGRES_PASSWORD=‹password›", "export API_KEY='‹abcdefgh›'", "PGPASSWORD=‹a(b)c› psql", "DB_PASS=‹x1y›",
	"STRIPE_KEY_PROD=‹abc123def›", "SECRET_KEY_BASE=‹" + hex + "›", "Server=db;Pwd=‹hunter22›;Database=shop",
	`{"apiKey": "‹abc123›", "n": 1}`, `{\"password\":\"‹two words›\",\"n\":1}`, `"password": "‹a\"b c›"`, `"token": "‹abc123def›`,
	"db:\n  password: ‹swordfish›\n  user: app", "client_secret = \"‹abc›\"", `password: str = "‹swordfish›"`, `token := "‹abc123def›"`,
	`os.environ["API_KEY"] = "‹abc123def›"`, `:password => '‹swordfish›'`, "<password>‹swordfish›</password>", "host=db password=‹swordfish› user=app",
	"**Password:** ‹hunter2›", "password: ‹pässw0rd›", `a\nDB_PASSWORD=‹swordfish›\nb`,
	"login --password ‹swordfish› --user me", "--token=‹abcdefgh›", "curl -s -u me:‹pw› https://x.test", "mysql -u root -p‹swordfish› shop",
	"sshpass -p '‹a b›' ssh -p 22 host", "docker login -u me -p ‹swordfish›", "aws configure set aws_secret_access_key ‹" + hex + "›",
	"the password is ‹hunter2!x›.", "my api key is ‹abc123def456›, use it", "the password for the staging db is ‹hunter2›", `the password is "‹swordfish›"`,
	"密码是‹hunter2›，请登录", "パスワードは‹hunter2›です", "APIキーは「‹abc123def›」です", "la contraseña es ‹hunter2›", "das Passwort lautet ‹hunter2›",
	"\x1b[1m‹ghp" + "_abc\x1b[0mdef123456›\x1b[0m", "‹gh\u200bp" + "_abcdef\u200d123456›", "word\x1b[31m‹sk-" + hex + "›", "pass\u200bword=\x1b[1m‹hunter2›",
	"password = ‹hunter2.x›", "secret: ‹MySuperSecret›", "token: ‹abcdefghijklmnop›", "- name: DB_PASSWORD\n  value: ‹swordfish›", "KEY‹sk-" + "ant-" + hex + "›",
	"CREATE USER a WITH PASSWORD '‹swordfish›';", "IDENTIFIED BY '‹swordfish›'", "AWS_SECRET_ACCESS_KEY=‹/" + hex + "›",
	"https://x.test/files/‹" + mixed + "›/view",
}, markedForms...)

var ordinary = append([]string{
	"commit " + hex + hex[:8], "sha256:" + hex + hex, "0199a3c4-7b1e-7c52-9d3a-5f6e7a8b9c0d", "key: 0199a3c4-7b1e-7c52-9d3a-5f6e7a8b9c0d",
	"/Users/Dev/Library/Caches/JetBrains/IntelliJIdea2024/tmp", "src/components/UserProfile/UserProfileV2.tsx", "/tmp/TestReadsUTF16Files1234567890/001",
	"TestHTTP2ServerRejectsOAuth2TokenWithBadID", "--- PASS: TestToken2 (0.00s)", "toolu_01" + mixed[:22], "sha512-" + mixed + mixed + "==", "v1.2.3 h1:" + mixed + "=",
	"token_count: 1200", "max_tokens=4096", "MAX_TOKENS=4096", "password: string", "password: str = None", "token = getToken()", "token = tokens[0]",
	"login(password=password, token=self.token)", "apiKey: process.env.API_KEY,", `api_key = os.environ["API_KEY"]`, "password: hashedPassword,",
	"$TOKEN", "TOKEN=$GITHUB_TOKEN", `PASSWORD="${DB_PASSWORD}"`, "token: ${{ secrets.TOKEN }}", "API_KEY=<your key>", "API_KEY=sk-ant-...", "API_KEY=\nNEXT=1", "PASSWORD= make",
	"unexpected token: }", "Unexpected token: 'identifier2'", "the token is expired", "the password is wrong", "the token is base64-encoded", "invalid password: mismatch",
	"task-notification", "risk-assessment-for-x", "sk-learn-compatible-api", "npm_config_registry", "hf_hub_download", "secret_key_for_tests",
	"PWD=/home/dev", "password_file: /run/secrets/db", `"password": "Password is required"`, `credentials: "same-origin"`, "id-token: write", "cache_key=" + hex,
	`key="item-1"`, "SORT_KEY=created_at", "author: dev2000", "bypass=enabled1", `["password", "username"]`, "token.go:12:5: undefined", "auth::token::Parser2",
	"http://localhost:3000/@me?mail=a@b.test", "https://registry.npmjs.org/@scope/pkg", "ssh://git@github.com:22/a/b@v1", "postgres://app:${PASSWORD}@db/shop",
	"Authorization: Bearer $TOKEN", "use a Bearer token", "a basic overview", "authorization: required", "cookie: missing",
	"mysql -u root -p shop", "docker run --name mysql -p3306:3306", "mysql shop && mkdir -pv x", "curl -u me https://x.test", "docker login --password-stdin", "the --password flag",
	`grep "` + begin + `" -r .`, "密码是错误的", "tests pass: 12/12ok", "the token is v2.1.0-beta", "password: SecretStr", "docker build --secret id=npm,src=.npmrc", "",
}, ordinaryForms...)

func TestMasksTokensWhereverTheyStand(t *testing.T) {
	t.Parallel()
	for _, secret := range tokens {
		for _, around := range [][2]string{{"", ""}, {"use ", ", please"}, {"用这个", "试试"}, {`"a\n`, `\n"`}, {"(", ")."}, {"x%20", " y"}} {
			if got, want := Text(around[0]+secret+around[1]), around[0]+Mask+around[1]; got != want {
				t.Errorf("%q in %q: got %q", secret, around, got)
			}
		}
	}
}

func unmark(s string) (plain, masked string) {
	before, rest, _ := strings.Cut(s, "‹")
	secret, after, _ := strings.Cut(rest, "›")
	return before + secret + after, before + Mask + after
}

func TestMasksOnlyTheSecret(t *testing.T) {
	t.Parallel()
	for _, s := range marked {
		if plain, want := unmark(s); Text(plain) != want {
			t.Errorf("got  %q\nwant %q", Text(plain), want)
		}
	}
}

func TestLeavesOrdinaryText(t *testing.T) {
	t.Parallel()
	for _, s := range ordinary {
		if got := Text(s); got != s {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestFindsNearlyAllRandomKeys(t *testing.T) {
	t.Parallel()
	const alphabet, tries = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 5000
	random, missed := rand.New(rand.NewPCG(1, 2)), 0
	for range tries {
		key := make([]byte, 40)
		for i := range key {
			key[i] = alphabet[random.IntN(len(alphabet))]
		}
		if Text(string(key)) != Mask {
			missed++
		}
	}
	if missed > tries/25 {
		t.Errorf("missed %d of %d", missed, tries)
	}
}

// Cutting the redacted whole cannot leave part of a secret, so the windows must agree with it.
func TestNoPartOfASecretSurvivesACut(t *testing.T) {
	t.Parallel()
	pieces := append([]string{
		begin + "\n" + strings.Repeat(body+"\n", 200) + end,
		"TOKEN=" + strings.Repeat(hex, 400),
		strings.Repeat("ghp"+"_"+strings.Repeat(hex, 10)+" ", 40),
		strings.Repeat("plain words ", 500), strings.Repeat("日本語", 600),
	}, tokens...)
	for _, s := range marked {
		if plain, _ := unmark(s); !strings.Contains(plain, "PRIVATE") {
			pieces = append(pieces, plain)
		}
	}
	piece := rapid.OneOf(rapid.SampledFrom(pieces[:5]), rapid.SampledFrom(pieces))
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(piece, 1, 12).Draw(t, "pieces"), "\n;\n")
		whole := Text(s)
		limit := rapid.IntRange(0, utf8.RuneCountInString(whole)+1).Draw(t, "limit")
		if got, want := Clip(s, limit), text.Clip(whole, limit); got != want {
			t.Fatalf("Clip: got %q, want %q", got, want)
		}
		if got, want := Tail(s, limit), lastRunes(whole, limit); got != want {
			t.Fatalf("Tail: got %q, want %q", got, want)
		}
	})
}

func TestALongKubernetesSecretIsMaskedAtEitherEnd(t *testing.T) {
	t.Parallel()
	entries := "data:\n  first: c3dvcmQ=\n" + strings.Repeat("  # a remark\n", 2000) + "  last: ZmlzaA==\n"
	if start := Clip(entries+"kind: Secret\n", 40); strings.Contains(start, "c3dvcmQ") {
		t.Errorf("its start is %q", start)
	}
	if end := Tail("kind: Secret\n"+entries, 40); strings.Contains(end, "ZmlzaA") {
		t.Errorf("its end is %q", end)
	}
}

func TestTail(t *testing.T) {
	t.Parallel()
	for limit, want := range map[int]string{1: "…", 3: "…本語", 4: "a日本語", 9: "a日本語"} {
		if got := Tail("a日本語", limit); got != want {
			t.Errorf("limit %d: got %q, want %q", limit, got, want)
		}
	}
}

// processorTime is what the whole process has used, so a test that reads it cannot run in parallel.
func processorTime(t *testing.T) time.Duration {
	t.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func TestHostileInputTakesLinearTime(t *testing.T) {
	for _, unit := range []string{
		"a", "sk-", "eyJ.", "key", "key=", "token:", `password="`, "token for ", "token\\", "a://", "://a:@", "@tcp(", "curl -u", "mysql -p", "cookie:", "cookie:a=; ",
		"authorization:", "bearer ", "\x1b[", "\u200b", "aB/", "密码", "clave", "clave=", "/api/webhooks/", "private key", begin, end, begin + body, "key=[", "-",
		"@", "a/b@", "echo a|", "su <<", "<key>", "name: key ", "auth(", "config ", "identified by ", "kind: Secret\ndata:\n a: ",
	} {
		s := strings.Repeat(unit, (512<<10)/len(unit))
		before := processorTime(t)
		Text(s)
		if took := processorTime(t) - before; took > 5*time.Second {
			t.Errorf("%q took %v", unit, took)
		}
	}
}

// Fragments in any order reach the ends of the scanners, which random bytes seldom do.
func TestSplicedFragments(t *testing.T) {
	t.Parallel()
	fragments := slices.Concat(marked, ordinary, tokens)
	random := rand.New(rand.NewPCG(3, 4))
	for range 30_000 {
		var s string
		for range 1 + random.IntN(4) {
			plain, _ := unmark(fragments[random.IntN(len(fragments))])
			start := random.IntN(2) * random.IntN(len(plain)+1)
			s += plain[start : start+random.IntN(len(plain)-start+1)]
		}
		if once := Text(s); Text(once) != once {
			t.Fatalf("%q became %q, then %q", s, once, Text(once))
		}
	}
}

func FuzzText(f *testing.F) {
	for _, s := range marked {
		plain, _ := unmark(s)
		f.Add(plain)
	}
	for _, s := range slices.Concat(tokens, ordinary) {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		once := Text(s)
		if twice := Text(once); twice != once {
			t.Errorf("%q became %q, then %q", s, once, twice)
		}
		if utf8.ValidString(s) && !utf8.ValidString(once) {
			t.Errorf("%q became invalid: %q", s, once)
		}
	})
}

func BenchmarkText(b *testing.B) {
	s := strings.Repeat("The checkout test fails after the discount is applied; please look at the rounding first.\n"+
		"--- FAIL: TestTotal (0.00s)\n    internal/cart/total_test.go:41: got 1999, want 2000\n"+
		"func (c *Cart) Total(ctx context.Context, key string) (int, error) {\n", 500)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		Text(s)
	}
}
