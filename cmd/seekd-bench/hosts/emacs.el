;;; emacs.el --- Time cached searches  -*- lexical-binding: t -*-
;;; Commentary:
;; It prints the seconds that each took.
;;; Code:

(require 'seekd)

(dotimes (_ (string-to-number (getenv "COUNT")))
  (let* ((began (float-time))
         (rows (seekd-results (getenv "QUERY"))))
    (princ (format "%f\n" (- (float-time) began)))
    (unless (equal (alist-get 'url (elt rows 7)) (getenv "WANT"))
      (error "The results are another query's"))))

;;; emacs.el ends here
