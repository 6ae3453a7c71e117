"""What WhatsApp itself writes into an export: notices, stand-ins for media, and marks of editing."""

import re

# iOS sets this mark before everything that it writes, in every language.
_APP_MARK = "\u200e"
_LONGEST_NOTICE = 400
_GROUP_CHANGE = re.compile(
    r"(?:^|\s)[\"“„«][^\"“”»]*$| (?:changed (?:the|this)|created (?:the )?group|pinned a message)\b|^.{101}"
)
_EDITED = re.compile(
    r"\s?\u200e<[^<>]{1,80}>$|\s?<[^<>]{0,40}"
    r"(?:edit|bearbeitet|modifi|bewerkt|edytow|redig|muokat|düzenlendi|diedit|изменено|編集|编辑|編輯|수정|تعديل)"
    r"[^<>]{0,40}>$",
    re.IGNORECASE,
)
_MEDIA = re.compile(
    r"\u200e?(?:"
    r"<(?=[^<>]{0,40}(?i:m[eéí]d[iy]|omi[ts]|weggela))[^<>\d/=@:]{3,60}>"
    r"|<(?:[^\0-\u024f] ?){3,30}>|<\w{3,20}: [^<>]{1,200}\.\w{2,5}>"
    r"|[^\n]{1,200}\.[a-z\d]{2,5} \((?:file attached|Datei angehängt|(?:archivo adjunto|fichier joint|file allegato)"
    r"|(?:arquivo|ficheiro) anexado|bestand bijgevoegd|файл добавлен|dosya ekli|file terlampir)\)"
    r"|[A-Z]{3}-\d{8}-WA\d{4}\.\w{2,5} \([^()]{1,40}\)"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card|video note) omitted"
    r")(?:\n|$)"
)
_TRAILING_MEDIA = re.compile(
    r"\s?\u200e(?:<[^<>]{1,200}>"
    r"|\w{3,12} (?:omitted|weggelassen|omitid[ao]|ocultad[ao]|absente?|omise?|omess[ao]|weggelaten|отсутствует))$"
)
_DOCUMENT = re.compile(r"[^\n]{1,200}\.\w{2,5}(?: • \u200e?\d+\s\u200e?\w+)? \u200e[^\n]{1,200}")
_NOTICE = re.compile(
    r"(?:This message was deleted|You deleted this message|Missed (?:group )?(?:voice|video) call|null"
    r"|Waiting for this message.*|Messages (?:and calls|to this \w+) are (?:now secured with )?end-to-end encrypt.*"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Verpasster (?:Sprach|Video)anruf"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado|(?:Videol|L)lamada perdida"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Appel (?:vocal|vidéo) manqué"
    r"|Mensagem apagada|Esta mensagem foi apagada|(?:Você apagou|Apagou) esta mensagem"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|(?:U hebt|Je hebt) dit bericht verwijderd|Ta wiadomość została usunięta"
    r"|Данное сообщение удалено|Вы удалили данное сообщение|Bu mesaj silindi|Pesan ini (?:telah )?dihapus"
    r"|Detta meddelande (?:har )?raderats|Tämä viesti poistettiin|تم حذف هذه الرسالة|このメッセージは削除されました"
    r"|这条消息已被删除|此訊息已刪除|삭제된 메시지입니다)[.。]?"
)
_SAID_AFTER_MARK = re.compile(r"\u200e(?:@|\+\d|https?:|[^\n:]{1,20}:\n)")


def is_notice_without_sender(before_colon: str) -> bool:
    """Whether the colon belongs to a notice, as in `Ann created group "Trip: 2025"`, and ends no name."""
    return len(before_colon) > 16 and _GROUP_CHANGE.search(before_colon) is not None


def spoken(message: str) -> str:
    """What the sender typed, which may be nothing. A picture's caption and a poll's question stay."""
    if message.endswith(">") or _APP_MARK in message:
        tail = message[-_LONGEST_NOTICE:]
        message = message[: -len(tail)] + _TRAILING_MEDIA.sub("", _EDITED.sub("", tail))
        if _DOCUMENT.fullmatch(message) or (tail != message[-len(tail) :] and _is_file_name(message)):
            return ""
    if (media := _MEDIA.match(message)) is not None:
        caption = message[media.end() :]
        return "" if caption and media[0].lstrip(_APP_MARK).startswith(caption) else caption
    if message.startswith(_APP_MARK) and not _SAID_AFTER_MARK.match(message):
        return ""
    return "" if len(message) < _LONGEST_NOTICE and _NOTICE.fullmatch(message) else message


def _is_file_name(text: str) -> bool:
    return re.fullmatch(r"[^\n/]{1,200}\.(?:pdf|docx?|xlsx?|pptx?|txt|csv|zip|vcf)(?: • .{1,20})?", text) is not None
