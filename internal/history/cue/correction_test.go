package cue

import (
	"strings"
	"testing"
)

// expect checks a predicate on texts that satisfy it and texts that do not.
func expect(t *testing.T, holds func(string) bool, yes, no []string) {
	t.Helper()
	for _, s := range yes {
		if !holds(s) {
			t.Errorf("missed %q", s)
		}
	}
	for _, s := range no {
		if holds(s) {
			t.Errorf("fired on %q", s)
		}
	}
}

func corrects(s string) bool { return IsCorrection(Message{Text: s, Edited: true}) }

func TestCorrectionsInEachLanguage(t *testing.T) {
	for name, c := range map[string]struct{ yes, no []string }{
		"en": {
			[]string{
				"no, the blue one", "I said LEFT side", "you removed my logo!!!", "why you delete my code",
				"use yarn not npm", "pytest, not unittest", "Shouldn't this be async?", "put the sidebar back",
				"Looks good but the title shouldn't be bold", "you're editing the wrong file", "that's overkill",
				"ok so please don't mock the database", "doesn't the .env file set that?", "not `map`, a plain loop",
			},
			[]string{
				"", "no idea, you pick", "no errors now", "no problem, carry on", "add an undo button",
				"what's wrong with my regex?", "don't forget the changelog", "if the password is wrong show a hint",
				"perfect, now the same for the footer", "sorry, I was on the wrong branch", "stop the dev server",
				"what would you use instead?", "why not, go for it", "the page crashes on load", "it still doesn't work",
			},
		},
		"es": {
			[]string{"No, usa la otra tabla", "no toques ese archivo", "te dije que en azul", "¿Por qué borraste el test?", "eso esta mal"},
			[]string{"no sé, elige tú", "no funciona el botón", "no hay errores", "no me acuerdo del nombre", "añade un pie de página"},
		},
		"de": {
			[]string{"Nein, die andere Datei", "falsch", "Warum hast du das gelöscht?", "mach das rückgängig", "du hast die Übersetzung vergessen"},
			[]string{"kein Problem, mach weiter", "wenn das Passwort falsch ist, zeig einen Hinweis", "die Seite lädt nicht", "nein danke"},
		},
		"zh": {
			[]string{"不对，用pnpm", "不要改这个文件", "我说的是首页", "你为什么删掉注释？", "不是這樣", "停 先看文档"},
			[]string{"不错，继续", "这样对不对？", "又报错了", "添加一个登录页面", "别忘了提交", "如果密码不对就提示用户"},
		},
		"ja": {
			[]string{"違う、左側です", "そうじゃなくて、関数にして", "このファイルは触らないで", "元に戻してください", "いや、青にして"},
			[]string{"ログイン画面を追加して", "この二つの違いは何ですか", "気にしないで", "間違っていたら教えて"},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, corrects, c.yes, c.no) })
	}
}

func TestTypingHabitsDoNotMatter(t *testing.T) {
	expect(t, corrects, []string{
		"don't touch it", "don’t touch it", "dont touch it", "DO NOT TOUCH IT", "ｎｏ，ｔｈｅ ｏｔｈｅｒ", "hmm...\r\nthats wrong\r\n",
	}, nil)
}

func TestOnlyOwnWordsCount(t *testing.T) {
	log := strings.Repeat("12:00:01 request served\n", 5000)
	expect(t, corrects, []string{
		"```\nx = 1\n```\nthat's wrong", "you broke it\n" + log, log + "you broke it",
	}, []string{
		"see this\n```\n// don't do this, it is wrong\n```", "> No, that is wrong\nwho wrote this?",
		`label it "No, that's wrong"`, "print `you forgot a name`", "TypeError: you did not pass a key",
	})
}

func TestCircumstances(t *testing.T) {
	for _, c := range []struct {
		message Message
		want    bool
	}{
		{Message{Text: "don't use classes", First: true}, false},
		{Message{Text: "no"}, true},
		{Message{Text: "no", Reply: "Done. Shall I push it?", Edited: true}, false},
		{Message{Text: "no", Reply: "Why did it fail?\nThe port was taken, so I changed it."}, true},
		{Message{Text: "no, it should be green", Reply: "Is that all?"}, true},
		{Message{Text: "write it in the staging bucket"}, false},
		{Message{Text: "write it in the staging bucket", Rejection: true}, true},
		{Message{Text: "what does that flag do?", Rejection: true}, false},
		{Message{Text: "go ahead", Rejection: true}, false},
		{Message{Text: "only the header"}, false},
		{Message{Text: "only the header", MidTurn: true}, true},
		{Message{Text: "only the header", AfterInterrupt: true}, true},
		{Message{Text: "also keep the footer", MidTurn: true}, false},
		{Message{Text: "and don't touch the footer", MidTurn: true}, true},
		{Message{Text: "run the build again", AfterInterrupt: true}, false},
		{Message{Text: "tabs again", AfterInterrupt: true}, true},
		{Message{Text: "continue", AfterInterrupt: true}, false},
	} {
		if got := IsCorrection(c.message); got != c.want {
			t.Errorf("%+v: got %v", c.message, got)
		}
	}
}

func BenchmarkIsCorrection(b *testing.B) {
	for b.Loop() {
		corrects("hmm, that's not what I meant. Can you keep the old handler and only move the validation into it?")
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		for _, l := range languages {
			l.books.Clear()
		}
		corrects("no, use the other one")
	}
}
