;;; emacs.el --- Time cached searches and reads  -*- lexical-binding: t -*-
;;; Commentary:
;; It prints the seconds that each took.
;;; Code:

(require 'seekd)

(dolist (line (split-string (getenv "TASKS") "\n"))
  (let* ((task (split-string line "\t"))
         (began (float-time))
         (text (if (equal (getenv "ACTION") "read")
                   (progn (seekd-read (car task)) (with-current-buffer (window-buffer) (buffer-string)))
                 (alist-get 'url (elt (seekd-results (car task)) 7)))))
    (princ (format "%f\n" (- (float-time) began)))
    (unless (string-match-p (regexp-quote (cadr task)) text)
      (error "The reply to %s is wrong" (car task)))))

;;; emacs.el ends here
