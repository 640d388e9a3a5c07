package cue

import (
	"slices"
	"testing"
)

func TestStatesRule(t *testing.T) {
	expect(t, StatesRule, []string{
		"always run the linter first", "Never push to main", "from now on answer in French", "no, we use pnpm here",
		"don't use default exports in this repo", "stop adding comments",
		"a partir de ahora usa tabs", "ab jetzt bitte auf Deutsch", "以后都用中文回答", "今後は日本語で書いて",
	}, []string{
		"never mind", "it always crashes", "I never asked for that", "can we use a map?", "don't commit for now", "make it blue",
		"siempre falla", "das geht immer noch nicht", "改成蓝色", "青にして",
	})
}

func TestIsAcknowledgement(t *testing.T) {
	expect(t, IsAcknowledgement, []string{
		"yes", "ok do it", "1", "B.", "option 2 please", "1 and 3", "continue", "Looks good, thanks!", "let's go with A", "👍",
		"sí, adelante", "ja, mach weiter", "好的", "好的，继续吧", "はい、お願いします",
	}, []string{
		"", "no", "please", "ok?", "yes, and add a test", "commit", "not good", "404 again", "sí, pero en rojo", "好的，再加一个按钮",
	})
}

func TestClass(t *testing.T) {
	for want, requests := range map[string][]string{
		"build": {"", "add a login page", "add error handling to the importer", "create an export command and write tests", "añade un menú", "添加搜索功能"},
		"debug": {
			"fix the login bug", "the tests are failing", "the menu doesn't work", "look:\nTypeError: x is undefined",
			"el botón no funciona", "die Suche funktioniert nicht", "修复登录问题", "ボタンが動かない",
		},
		"refactor": {"refactor the parser", "split this file into modules", "rename Foo to Bar", "simplifica la función", "räum den Code auf", "重构这个模块", "リファクタして"},
		"test":     {"write unit tests for the parser", "can you add a test for the crash?", "escribe pruebas para el carrito", "schreib Tests für den Parser", "补充单元测试", "テストを追加して"},
	} {
		for _, request := range requests {
			if got := Class(request); got != want {
				t.Errorf("%q: got %s, want %s", request, got, want)
			}
		}
	}
}

func TestTerms(t *testing.T) {
	for message, want := range map[string][]string{
		"No, don't use `npm` again, use pnpm instead":  {"npm", "pnpm"},
		"stop mocking the databases; mocked database!": {"mock", "databas"},
		"you committed 3 dependencies in src/app.ts":   {"commit", "dependency", "src/app.ts"},
		"never commit a dependency\n```\nnoise\n```":   {"commit", "dependency"},
		"no uses el ORM":                  {"orm"},
		"nein, bitte nicht die Datenbank": {"datenbank"},
		"不要修改配置，用pnpm":                    {"修改", "改配", "配置", "pnpm"},
		"違う、設定をテストして":                     {"設定", "テス", "スト"},
		"no, that's wrong":                nil,
	} {
		if got := Terms(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestGenericTerms(t *testing.T) {
	expect(t, func(word string) bool { return IsGeneric(Terms(word)[0]) },
		[]string{"writing", "Changed", "tries", "running", "added", "añade", "ändern", "修改", "追加"},
		[]string{"commit", "mock", "plan", "配置"})
}

func FuzzAnyText(f *testing.F) {
	for _, seed := range []string{"", "no", "if", "you did _ ...", "「不对 \"`", "```\n>", "\xff\x00’", "a-.b/ .?", "👍 dont", "[12:00"} {
		f.Add(seed, "ok?")
	}
	f.Fuzz(func(t *testing.T, s, reply string) {
		IsCorrection(Message{Text: s, Reply: reply, Rejection: len(s)%2 == 0})
		StatesRule(s)
		IsAcknowledgement(s)
		if class := Class(s); !slices.Contains(classes, class) {
			t.Errorf("class %q", class)
		}
		terms := Terms(s)
		if slices.Sort(terms); slices.Contains(terms, "") || len(slices.Compact(terms)) != len(terms) {
			t.Errorf("empty or repeated terms: %q", terms)
		}
	})
}
