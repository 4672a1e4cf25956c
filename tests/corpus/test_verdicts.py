import pytest

from vidcause.corpus.verdicts import judge, true_cause


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Video unavailable. This content isn’t available, try again later.", "blocked"),
        ("Video unavailable. This content isn’t available.", "unclear"),
        ("Video unavailable. YouTube is requiring a captcha challenge before playback", "blocked"),
        ("All player responses are invalid. Your IP is likely being blocked by Youtube", "blocked"),
        ("unable to download video data: HTTP Error 503: Service Unavailable", "retry"),
        ("The read operation timed out", "retry"),
        ("Something that nobody has seen before", "retry"),
        ("Requested format is not available. Use --list-formats for a list of available formats", "unusable"),
        ("unable to write data: [Errno 122] Disk quota exceeded", "disk"),
        ("Video unavailable. This video is private", "gone"),
        ("This video is no longer available because the YouTube account has been terminated.", "gone"),
        ("Video unavailable. The uploader has not made this video available in your country", "closed"),
        ("It contains content from X, who has blocked it in your country on copyright grounds", "closed"),
        ("Join this channel to get access to members-only content like this video", "closed"),
        ("This video is unavailable", "unclear"),
    ],
)
def test_errors_are_sorted_by_their_text(text, verdict):
    assert judge(f"ERROR: [youtube] 4__D0XdFT9Q: {text}") == verdict


def test_a_warning_reveals_a_block_only_behind_a_passing_error():
    assert true_cause("Failed to extract any player response", ["Slow", "HTTP Error 429"]) == "HTTP Error 429"
    assert true_cause("Private video", ["HTTP Error 429"]) == "Private video"
