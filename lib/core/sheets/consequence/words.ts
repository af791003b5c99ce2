/**
 * Words on a control that spends, sends, destroys or commits its user to something. The lists are
 * model-written and no native speaker has reviewed them. Case and accents do not matter.
 */

/** Matched as whole words, so that "Sender" and "Payload" do not ask. */
export const WHOLE_WORDS: Record<string, string> = {
  English: `send, resend, submit, post, repost, publish, reply, share, invite, tweet, buy, purchase,
    pay, checkout, check out, order now, place order, place your order, complete order, book now,
    reserve, bid, sell, donate, subscribe, unsubscribe, upgrade, renew, transfer, withdraw, refund,
    delete, remove, erase, destroy, discard, trash, wipe, purge, revoke, deactivate, terminate,
    don't save, do not save, without saving, overwrite,
    uninstall, close account, cancel account, cancel order, cancel plan, cancel subscription,
    confirm, approve, authorize, authorise, grant, merge, deploy, sign contract, sign document`,
  German: `senden, absenden, abschicken, versenden, einreichen, posten, veröffentlichen, antworten,
    teilen, kaufen, bezahlen, zahlen, bestellen, zur kasse, buchen, spenden, abonnieren, überweisen,
    löschen, entfernen, verwerfen, kündigen, widerrufen, bestätigen, genehmigen, autorisieren,
    nicht speichern`,
  French: `envoyer, soumettre, publier, répondre, partager, acheter, payer, commander, réserver,
    passer la commande, faire un don, abonner, virer, transférer, supprimer, effacer, retirer,
    résilier, révoquer, confirmer, valider, approuver, autoriser, ne pas enregistrer`,
  Spanish: `enviar, publicar, responder, compartir, comprar, pagar, realizar pedido, reservar,
    donar, suscribirse, transferir, eliminar, borrar, quitar, revocar, confirmar, aprobar,
    autorizar, no guardar`,
  Portuguese: `submeter, partilhar, compartilhar, finalizar compra, finalizar pedido, doar, assinar,
    excluir, apagar, remover, revogar, aprovar`,
  Italian: `invia, inviare, pubblica, rispondi, condividi, acquista, compra, paga, ordina ora,
    prenota, dona, abbonati, trasferisci, elimina, cancella, rimuovi, revoca, conferma, approva,
    autorizza`,
  Dutch: `verzenden, verzend, versturen, verstuur, indienen, publiceren, plaatsen, delen, kopen,
    koop, betalen, betaal, bestel, afrekenen, boeken, doneren, abonneren, overmaken, overboeken,
    verwijderen, verwijder, wissen, opzeggen, bevestigen, bevestig, goedkeuren`,
  Swedish: "skicka, publicera, köp, betala, beställ, överför, radera, ta bort, bekräfta, godkänn",
  Polish: "wyślij, opublikuj, kup, kupuję, zapłać, zamów, zamawiam, przelej, usuń, potwierdź",
  Turkish: "gönder, yayınla, paylaş, satın al, öde, ödeme yap, sipariş ver, sil, kaldır, onayla",
  Russian: `отправить, опубликовать, ответить, купить, оплатить, заказать, оформить заказ,
    подписаться, перевести, удалить, стереть, подтвердить`,
  Ukrainian: "надіслати, опублікувати, купити, сплатити, замовити, видалити, підтвердити",
  Hindi: "भेजें, खरीदें, भुगतान करें, हटाएं, हटाएँ, मिटाएं, सबमिट, पुष्टि करें",
};

/** Matched anywhere, since these languages join a word to its neighbours. */
export const WORD_PARTS: Record<string, string> = {
  Japanese:
    "送信, 投稿, 公開する, 返信, 購入, 支払, 注文, 決済, 送金, 振込, 削除, 消去, 解約, 退会, 確定, 承認",
  Chinese:
    `发送, 發送, 傳送, 提交, 发布, 發布, 购买, 購買, 支付, 付款, 下单, 下單, 结算, 結帳, 转账, 轉帳,
    订阅, 訂閱, 删除, 刪除, 移除, 注销, 确认, 授权, 授權`,
  Korean:
    "보내기, 전송, 제출, 게시하기, 구매, 결제, 주문, 송금, 이체, 구독, 삭제, 제거, 탈퇴, 승인",
  Arabic: "إرسال, أرسل, نشر, شراء, ادفع, دفع, تحويل, حذف, إزالة, تأكيد",
};
