package match

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// A change to these needs a new rulesVersion, so that stored indexes are rebuilt.
var queries = []struct{ text, want string }{
	{"Parsing JSON files", "pars json file"},
	{"how to parse the file, parse it", "pars file"},
	{"dying skies possibility relational hoping", "die sky possibl relat hope"},
	{"The Who", "the who"},
	{"Crème BRÛLÉE Straße", "creme brule strass"},
	{"Cre\u0300me Łódź København İstanbul", "creme lodz kobenhavn istanbul"},
	{"ΟΔΌΣ οδός Ёлка", "οδοσ елка"},
	{"ＧＯ　ｶﾞｲﾄﾞ", "go ガイ イド"},
	{"Java™ data\u00adbase", "java databas"},
	{"1.0.0 1.0.1 v1.0.2 1.0.3-rc1 1.0.", "1.0.0 1.0.1 1.0.2 1.0.3 rc1 1.0"},
	{"go1.22 python3.12 sha256 v2 127.0.0.1:80", "go 1.22 python 3.12 sha256 v2 127.0.0.1 80"},
	{"C++ c# C F#. c++17", "c++ c# c f# 17"},
	{"x+y page#top 1++", "x y page top 1"},
	{"https://pkg.go.dev/net/http_test", "pkg go dev net test"},
	{"数据库连接", "数据 据库 库连 连接"},
	{"猫", "猫"},
	{"用Go写c#服务", "用 go 写 c# 服务"},
	{"サーバーの設定。", "サー ーバ バー ーの の設 設定"},
	{"서울에서", "서울 울에 에서"},
	{"हिन्दी خُبْز", "हिन्दी خبز"},
	{"?! … 🙂 \xff", ""},
}

func TestQueryStems(t *testing.T) {
	for _, tt := range queries {
		if got := strings.Join(QueryStems(tt.text), " "); got != tt.want {
			t.Errorf("QueryStems(%q) = %q, want %q", tt.text, got, tt.want)
		}
	}
}

func TestWordsHaveSingleCharactersToo(t *testing.T) {
	got := slices.Collect(Words("The 黒猫だ"))
	if want := []string{"the", "黒", "猫", "黒猫", "だ", "猫だ"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzTextFindsItself(f *testing.F) {
	for _, tt := range queries {
		f.Add(tt.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		stems := map[string]bool{}
		for word := range Words(text) {
			if word == "" || !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsSpace) {
				t.Fatalf("%q has the word %q", text, word)
			}
			stem := Stem(word)
			if stem == "" || !HasStem(word, stem) || HasStem(word, stem+"x") {
				t.Fatalf("the stem of %q is %q", word, stem)
			}
			stems[stem] = true
		}
		for _, stem := range QueryStems(text) {
			if !stems[stem] {
				t.Errorf("a search for %q wants %q, which the text itself lacks", text, stem)
			}
		}
		for range Words(text) {
			break // this panics if the iterator goes on
		}
	})
}
