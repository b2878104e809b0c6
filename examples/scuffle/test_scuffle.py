from fracas.engine.conformance import check_mode


def test_scuffle_conforms():
    check_mode("scuffle")
