from tests.sdk.playtesting.test_page import browser as browser
