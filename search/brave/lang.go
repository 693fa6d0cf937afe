package brave

import (
	"slices"
	"strings"

	"golang.org/x/text/language"

	"seekd/search/internal/fit"
)

// languages are the tags that search_lang takes as they are. It refuses others.
const languages = "ar eu bn bg ca hr cs da nl en en-gb et fi fr gl de el gu he hi hu is it " +
	"kn ko lv lt ms ml mr nb pl pt-br pt-pt pa ro ru sr sk sl es sv ta te th tr uk vi"

// countries are the regions that the parameter country takes.
const countries = "AR AU AT BE BR CA CL DK FI FR DE GR HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES SE CH TW TR GB US"

// countryCode returns the tag's region if Brave knows it. Brave's default is US,
// whatever the language.
func countryCode(tag language.Tag) string {
	if _, _, region := tag.Raw(); slices.Contains(strings.Fields(countries), region.String()) {
		return region.String()
	}
	return ""
}

func languageCode(tag language.Tag) (code string, exact bool) {
	known := strings.Fields(languages)
	if lower := strings.ToLower(tag.String()); slices.Contains(known, lower) {
		return lower, true
	}
	base, whole := fit.Base(tag)
	switch {
	case base == "zh" && fit.Traditional(tag):
		return "zh-hant", true
	case base == "zh":
		return "zh-hans", true
	case base == "ja":
		return "jp", true // ja is only in Brave's newer list
	case base == "no":
		return "nb", true
	case base == "pt":
		return "pt-br", false
	case slices.Contains(known, base):
		return base, whole || tag.String() == base+"-"+countryCode(tag)
	}
	return "", false
}
