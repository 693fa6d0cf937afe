#!/usr/bin/env bash
# Byte-compiles the Emacs Lisp sources and runs checkdoc. Any warning fails.
set -euo pipefail
cd "$(dirname "$0")/../.."

mapfile -t files < <(git ls-files '*.el')
emacs --quick --batch --directory socket/plugins/emacs --eval '
(progn
  (require (quote bytecomp))
  (setq byte-compile-error-on-warn t
        byte-compile-dest-file-function (function ignore))
  (dolist (file command-line-args-left)
    (unless (byte-compile-file file)
      (kill-emacs 1))
    (checkdoc-file file))
  (kill-emacs (if (get-buffer "*Warnings*") 1 0)))' "${files[@]}"
