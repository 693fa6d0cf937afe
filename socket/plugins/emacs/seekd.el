;;; seekd.el --- Web search through the seekd daemon  -*- lexical-binding: t; -*-

;; Package-Requires: ((emacs "27.1"))
;; Keywords: comm, hypermedia

;;; Commentary:

;; `seekd-search' searches the web, and `seekd-recall' what earlier searches
;; found.  Both share one cache with your shell and your coding agents.  The
;; daemon is started when it is needed.  Lisp code can call `seekd-results'.

;;; Code:

(require 'json)
(require 'let-alist)
(require 'seq)
(require 'subr-x)

(declare-function org-link-make-string "ol" (link &optional description))

;;;; Options

(defgroup seekd nil
  "Web search through the seekd daemon.
An option that is nil follows the daemon's settings."
  :group 'comm)

(defcustom seekd-program "seekd" ; seekd:binary
  "The seekd program."
  :type 'string
  :risky t)

(defcustom seekd-socket nil
  "The path of the daemon's socket."
  :type '(choice (const :tag "Default" nil) file)
  :risky t)

(defcustom seekd-limit nil
  "The number of results wanted, 1 to 20."
  :type '(choice (const :tag "Default" nil) integer))

(defcustom seekd-lang nil
  "The language of results, as a tag such as \"en\" or \"pt-BR\"."
  :type '(choice (const :tag "Default" nil) string))

(defcustom seekd-tbs nil
  "How recent pages must be."
  :type '(choice (const :tag "Default" nil) (const "hour") (const "day")
                 (const "week") (const "month") (const "year")))

(defcustom seekd-engine nil
  "The engine to ask.  The shell command \"seekd status\" lists them."
  :type '(choice (const :tag "Default" nil) string))

(defcustom seekd-allow-stale nil
  "Whether to take an expired answer when the engine fails: t, `no' or nil."
  :type '(choice (const :tag "Default" nil) (const :tag "Yes" t) (const no)))

(defcustom seekd-similar nil
  "Whether to take the cached answer to a reworded query: t, `no' or nil."
  :type '(choice (const :tag "Default" nil) (const :tag "Yes" t) (const no)))

(defcustom seekd-timeout 60
  "Seconds to wait for an answer."
  :type 'number)

(defcustom seekd-action nil
  "What to do with the chosen result, or nil to ask each time."
  :type '(choice (const :tag "Ask" nil) (const open) (const insert) (const copy)))

;;;; Text

(defun seekd--plain (text)
  "Return TEXT as one line without control characters."
  (string-join (split-string (replace-regexp-in-string "[\0-\b\C-n-\C-_\d\u0080-\u009f]" "" text)) " "))

(defun seekd--fail (format &rest args)
  "Signal a user error made of FORMAT and ARGS."
  (user-error "%s" (concat "seekd: " (seekd--plain (apply #'format format args)))))

(defun seekd--age (seconds)
  "Say how long ago SECONDS is."
  (cond ((>= seconds 86400) (format "%d d ago" (/ seconds 86400)))
        ((>= seconds 3600) (format "%d h ago" (/ seconds 3600)))
        ((>= seconds 60) (format "%d min ago" (/ seconds 60)))
        (t (format "%d s ago" seconds))))

(defun seekd--link (row)
  "Return a link to ROW that its title and URL cannot break out of.
It is an Org link in Org mode, and a Markdown link elsewhere."
  (let-alist row
    (let ((title (seekd--plain .title))
          (url (replace-regexp-in-string
                "[ \"()<>\\`|]" (lambda (char) (format "%%%02X" (string-to-char char)))
                (seekd--plain .url) t t)))
      (if (derived-mode-p 'org-mode)
          ;; Org expands macros, snippets and code in a description.  Its way to
          ;; escape them is a zero-width space.
          (org-link-make-string
           url (replace-regexp-in-string
                (regexp-opt '("{{" "@@" "<<" "[[" "src_" "call_"))
                (lambda (markup) (concat (substring markup 0 1) "\u200b" (substring markup 1)))
                title t t))
        (format "[%s](%s)" (replace-regexp-in-string "[][\\`*_~|$&<>]" "\\\\\\&" title t) url)))))

;;;; The daemon

(defvar seekd--daemons nil
  "What \"seekd start\" last printed, by the value of `seekd-socket'.")

(defun seekd--decode (bytes)
  "Return the JSON object in BYTES as an alist, or nil if there is none."
  (let ((json-object-type 'alist) (json-array-type 'list) (json-key-type nil) (json-false nil))
    (let ((value (ignore-error json-error (json-read-from-string (decode-coding-string bytes 'utf-8)))))
      (and (consp value) value))))

(defun seekd--read-all (process &optional input)
  "Send INPUT to PROCESS and return all that it writes.
On a quit or a timeout PROCESS is deleted, which the daemon notices."
  (let (chunks)
    (set-process-filter process (lambda (_ chunk) (push chunk chunks)))
    (unwind-protect
        (progn
          ;; The daemon may refuse a request before it has read all of it.
          (when input (ignore-errors (process-send-string process input)))
          (while (or (accept-process-output process 0.1) (process-live-p process))))
      (delete-process process))
    (apply #'concat (nreverse chunks))))

(defun seekd--start ()
  "Find or start the daemon, and return its socket and variables."
  (let* ((default-directory "/")        ; The buffer's may be remote, or gone.
         (process-environment (if seekd-socket
                                  (cons (concat "SEEKD_SOCKET=" (expand-file-name seekd-socket))
                                        process-environment)
                                process-environment))
         (process (condition-case nil
                      (make-process :name "seekd" :command (list seekd-program "start" "--auto" "--json")
                                    :connection-type 'pipe :coding 'binary :noquery t :sentinel #'ignore)
                    (file-error (seekd--fail "cannot run %s; install seekd, then run: seekd connect emacs"
                                             seekd-program))))
         ;; Standard error is mixed in: notes before the JSON, or why there is none.
         (output (seekd--read-all process))
         (daemon (and (string-match "^{" output) (seekd--decode (substring output (match-beginning 0))))))
    (unless (alist-get 'socket daemon)
      (seekd--fail "cannot start the daemon: %s"
                   (string-remove-prefix "seekd: " (decode-coding-string output 'utf-8))))
    daemon))

(defun seekd--exchange (route body)
  "Post the bytes BODY to ROUTE and return the response, or nil if none came.
HTTP/1.0 is used because its replies are never chunked."
  (let ((daemon (or (alist-get seekd-socket seekd--daemons nil nil #'equal) (seekd--start)))
        (response ""))
    (let-alist daemon
      (ignore-error file-error
        (setq response
              (seekd--read-all
               (make-network-process :name "seekd" :family 'local :service .socket
                                     :coding 'binary :noquery t :sentinel #'ignore)
               (concat (encode-coding-string
                        (format "POST %s HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n"
                                route (length body)
                                (if (member .variables '(nil "")) "" (format "Seekd-Variables: %s\r\n" .variables)))
                        'utf-8)
                       body)))))
    (let ((answered (not (string-empty-p response))))
      (setf (alist-get seekd-socket seekd--daemons nil t #'equal) (and answered daemon))
      (and answered response))))

(defun seekd--call (route fields)
  "Post the alist FIELDS, but for nil values, to ROUTE and return the reply."
  (let* ((body (encode-coding-string
                (let ((json-false 'no) (json-encoding-pretty-print nil))
                  (json-encode (seq-filter #'cdr fields)))
                'utf-8))
         (response (with-timeout (seekd-timeout (seekd--fail "no answer within %g s" seekd-timeout))
                     ;; If the daemon has left, its successor gets one try.
                     (or (seekd--exchange route body)
                         (seekd--exchange route body)
                         (seekd--fail "the daemon does not answer; run: seekd doctor"))))
         (reply (and (string-match "\r\n\r\n" response) (seekd--decode (substring response (match-end 0))))))
    (let-alist reply
      (cond (.success reply)
            (.retryAfterSeconds (seekd--fail "%s (retry in %d s)" .error .retryAfterSeconds))
            (t (seekd--fail "%s" (or .error "the daemon's reply was cut short or is not seekd's")))))))

(defun seekd--search (query refresh)
  "Return the daemon's reply to QUERY.  With REFRESH, ask the engine again."
  (seekd--call "/v1/search"
               `((query . ,query) (limit . ,seekd-limit) (lang . ,seekd-lang) (tbs . ,seekd-tbs)
                 (engine . ,seekd-engine) (cache . ,(and refresh "refresh"))
                 (allowStale . ,seekd-allow-stale) (similar . ,seekd-similar))))

;;;; Choosing a result

(defun seekd--origin (reply)
  "Say where REPLY came from and how old it is, with its warnings."
  (let-alist reply
    (string-join
     (cons (pcase .cache.status
             ('nil "from earlier searches")
             ("hit" (format "%s, cached %s" .engine (seekd--age .cache.ageSeconds)))
             ("stale" (format "%s, expired, cached %s" .engine (seekd--age .cache.ageSeconds)))
             ("similar" (format "%s, cached %s for the similar query \"%s\""
                                .engine (seekd--age .cache.ageSeconds) .cache.query))
             (_ .engine))
           .warnings)
     "; ")))

(defun seekd--label (row index)
  "Return the completion candidate for ROW, which is at INDEX."
  (let-alist row
    (seekd--plain (concat (format "%d. %s — %s" (1+ index) .title .url)
                          (and .query (format " (from \"%s\", %s)" .query (seekd--age .ageSeconds)))))))

;; A candidate begins with its number, so a word of its title is never a prefix.
(add-to-list 'completion-category-defaults '(seekd-result (styles basic substring)))

(defun seekd--choose (prompt rows)
  "Show PROMPT and return the one of ROWS that the user chooses."
  (let* ((choices (seq-map-indexed (lambda (row index) (cons (seekd--label row index) row)) rows))
         (completion-ignore-case t)
         (annotate (lambda (label)
                     (let-alist (cdr (assoc label choices))
                       (concat "  " (truncate-string-to-width (seekd--plain .snippet) 100 nil nil "…")))))
         (table (lambda (input predicate action)
                  (if (eq action 'metadata)
                      `(metadata (category . seekd-result) (annotation-function . ,annotate)
                                 (display-sort-function . identity) (cycle-sort-function . identity))
                    (complete-with-action action choices input predicate)))))
    (cdr (assoc (minibuffer-with-setup-hook (:append #'seekd--show-choices)
                  (completing-read prompt table nil t nil t (caar choices)))
                choices))))

(defun seekd--show-choices ()
  "List the candidates, unless a completion package does.
Nobody can type the title of a page that they have not seen."
  (when (and (eq (current-local-map) minibuffer-local-must-match-map)
             (not (bound-and-true-p icomplete-mode)))
    (minibuffer-completion-help)))

(defun seekd--act (row)
  "Do `seekd-action' with ROW."
  (let-alist row
    (pcase-exhaustive (or seekd-action
                          (intern (cadr (read-multiple-choice
                                         "Result" '((?o "open" "Open in the browser")
                                                    (?i "insert" "Insert as a link")
                                                    (?c "copy" "Copy the URL"))))))
      ('open (browse-url .url))
      ('insert (insert (seekd--link row)))
      ('copy (kill-new .url) (message "seekd: copied %s" (seekd--plain .url))))))

(defun seekd--show (query reply)
  "Let the user choose from REPLY, the answer to QUERY, and act on the choice."
  (let ((rows (let-alist reply .data.results))
        (heading (seekd--plain (format "\"%s\" (%s)" query (seekd--origin reply)))))
    (if rows
        (seekd--act (seekd--choose (concat heading ": ") rows))
      (message "seekd: no results for %s" heading))))

;;;; Commands

(defvar seekd-history nil
  "The queries that were typed.")

(defun seekd--read-query (prompt)
  "Return the active region, or else ask for a query with PROMPT."
  (if (use-region-p)
      (seekd--plain (buffer-substring-no-properties (region-beginning) (region-end)))
    (read-string prompt nil 'seekd-history)))

;;;###autoload
(defun seekd-results (query)
  "Search the web for QUERY and return the results, best first.
Each is an alist with `url', `title' and `snippet'."
  (let-alist (seekd--search query nil) .data.results))

;;;###autoload
(defun seekd-search (query &optional refresh)
  "Search the web for QUERY, or the region, and choose a result.
With REFRESH, the prefix argument, ask the engine even if the answer is cached.
\\[keyboard-quit] gives up the search."
  (interactive (list (seekd--read-query "Search the web: ") current-prefix-arg))
  (seekd--show query (with-temp-message "seekd: searching…" (seekd--search query refresh))))

;;;###autoload
(defun seekd-recall (words)
  "Look for WORDS, or the region, in the results that are cached.
This needs no network."
  (interactive (list (seekd--read-query "Search earlier results: ")))
  (seekd--show words (seekd--call "/v1/recall" `((query . ,words) (limit . ,seekd-limit)))))

(provide 'seekd)

;;; seekd.el ends here
