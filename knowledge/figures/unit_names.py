"""Units, by every name that they go by. English names are singular."""

# Each line is a unit and other names for it.
NAMES = {
    "duration": """
        millisecond, ms, 毫秒
        second, sec, s, 秒, 秒钟
        minute, min, 分钟
        刻钟
        hour, hr, h, 小时, 钟头
        business hour, working hour, 工作小时, 工时
        day, calendar day, natural day, 天, 日, 自然日, 日历日, 日历天
        business day, working day, work day, workday, weekday, bank day, banking day
        business day, 工作日, 工作天, 营业日
        trading day, 交易日
        night, 晚, 夜
        week, wk, 周, 星期, 礼拜
        fortnight
        month, mo, calendar month, 月, 自然月
        quarter, 季, 季度
        year, yr, calendar year, 年, 周年
        decade
        century, centuries, 世纪""",
    "age": "years old, year old, years of age, 岁, 周岁",
    "money": """
        CNY, rmb, yuan, renminbi, ¥, 元, 圆, 块钱, 块, 人民币, 元人民币
        USD, $, us$, dollar, us dollar, u.s. dollar, buck, 美元, 美金
        TWD, ntd, nt$, nt dollar, new taiwan dollar, 新台币, 台币, 元新台币
        HKD, hk$, hong kong dollar, 港币, 港元, 元港币
        EUR, €, euro, 欧元
        GBP, £, 英镑
        penny, pence, p
        JPY, yen, 日元, 日圆
        KRW, ₩, 韩元
        SGD, s$, singapore dollar, 新加坡元, 新元
        AUD, a$, au$, australian dollar, 澳元
        CAD, c$, ca$, canadian dollar, 加元
        CHF, franc, swiss franc, 法郎, 瑞士法郎
        INR, ₹, rupee, 卢比
        cent, 美分, 分钱
        jiao, 角, 毛""",
    "percent": """
        %, percent, per cent, pct
        ‰
        percentage point, 百分点
        折""",
    "length": """
        mm, millimeter, millimetre, 毫米
        cm, centimeter, centimetre, 厘米, 公分
        m, meter, metre, 米, 公尺
        km, kilometer, kilometre, 公里, 千米
        inch, inches, 英寸, 寸, 吋
        foot, feet, ft, 英尺, 呎
        yard, 码
        mile, mi, 英里, 英哩, 哩""",
    "area": """
        m^2, m2, square meter, square metre, 平方米, 平米, 平方公尺
        km^2, km2, square kilometer, square kilometre, 平方公里, 平方千米
        square foot, square feet, sq ft, 平方英尺
        square mile, sq mi, 平方英里
        hectare, 公顷
        acre, 英亩
        亩""",
    "volume": """
        ml, milliliter, millilitre, 毫升
        l, liter, litre, 升, 公升
        m^3, m3, cubic meter, cubic metre, 立方米, 立方公尺
        gallon, 加仑""",
    "mass": """
        mg, milligram, 毫克
        g, gram, 克, 公克
        kg, kilo, kilogram, 公斤, 千克
        ton, tonne, 吨, 公吨
        lb, pound, 磅
        oz, ounce, 盎司
        斤""",
    "temperature": """
        °c, °, degree, degrees celsius, celsius, 度, 摄氏度
        °f, degrees fahrenheit, fahrenheit, 华氏度""",
    "data": """
        bit, 比特
        byte, 字节
        kb, kib, kilobyte
        mb, mib, megabyte
        gb, gib, gigabyte
        tb, tib, terabyte""",
    "speed": "km/h, kph\nmph\nkbps\nmbps\ngbps\nrpm\nhz, 赫兹\nkhz\nmhz\nghz",
    "power": "w, watt, 瓦\nkw, kilowatt, 千瓦\nmw, megawatt, 兆瓦\nkwh, 千瓦时\nv, volt, 伏\nmah",
    "count": """
        个, 项, 种, 类, 步
        time, 次, 遍
        倍, x, fold
        person, people, 人, 名, 位
        item, piece, 件
        point, 分, 积分
        page, 页""",
}
MEASURE_WORDS = "条款张台份笔单套本家只辆部场届座所间层级章节箱包袋瓶盒片颗粒支把批轮期号"
