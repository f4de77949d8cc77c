"""Prompts that several tests share. The poems are by Li Bai and Du Fu."""

COUPLET = "青山横北郭，白水绕"
QUIET_NIGHT = "床前明月光，疑是地上霜。举头望明月，低头思故"
WHOLE_QILU = (
    "风急天高猿啸哀，渚清沙白鸟飞回。无边落木萧萧下，不尽长江滚滚来。"
    "万里悲秋常作客，百年多病独登台。艰难苦恨繁霜鬓，潦倒新停浊酒杯。"
)
GIRL = "The little girl ran home because"
DOBBLE = "Mr. Dobble went to the market. On the way home, Mr. D"
LONG_STORY = "Mr. Dobble went to the market, and bought a fat pig for his wife. " * 20 + "Mr. D"
MARKUP = "<img src=x onerror=alert(1)>"
